package knowledge

import (
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/version"
)

const (
	mavenTests  = "test verify package install"
	gradleTests = "test check build"
)

// Java is a JDK of any distribution.
var Java = register(Language{
	ID: "java", Title: "Java", Words: []string{"java", "jdk", "jvm"},
	SeriesLength: 1,
	Prefixes:     []string{"temurin", "zulu", "corretto", "openjdk"},
	// Java 8 is also called 1.8.
	Normalize: func(v version.Version) []int {
		if len(v.Numbers) > 1 && v.Numbers[0] == 1 {
			return v.Numbers[1:2]
		}
		return v.Numbers
	},
	Products: []string{"eclipse-temurin", "oracle-jdk"},

	// Source: actions/setup-java 6.0.0, src/setup-java.ts.
	Setups: []Setup{{Action: "actions/setup-java", Input: "java-version", FileInput: "java-version-file",
		Lines: true, Switch: "set-default", Required: true}},
	Images:       []string{"eclipse-temurin", "openjdk", "amazoncorretto"},
	VersionFiles: []string{".java-version", ".sdkmanrc"},
	ProjectFiles: []string{"pom.xml", "build.gradle", "build.gradle.kts"},
	Extensions:   []string{".java"},

	Programs: strings.Fields("java mvn mvnw mvnw.cmd gradle gradlew gradlew.bat"),
	Wrappers: []string{"mvnw", "gradlew"},
	Tests: slices.Concat(commands("mvn", mavenTests), commands("mvnw", mavenTests),
		commands("gradle", gradleTests), commands("gradlew", gradleTests)),

	Switchers:   strings.Fields("sdk jenv jabba"),
	ChosenBy:    `JAVA_HOME|\.gradle\b|sdkman`,
	InstalledIn: `(?i)java|jdk`,
})
