package knowledge

import (
	"slices"
	"strings"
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
	Products:     []string{"eclipse-temurin", "oracle-jdk"},

	Setups:       []Setup{{Action: "actions/setup-java", Input: "java-version", FileInput: "java-version-file"}},
	Images:       []string{"eclipse-temurin", "openjdk", "amazoncorretto"},
	VersionFiles: []string{".java-version", ".sdkmanrc"},
	ProjectFiles: []string{"pom.xml", "build.gradle", "build.gradle.kts"},
	Extensions:   []string{".java"},

	Programs: strings.Fields("java mvn mvnw mvnw.cmd gradle gradlew gradlew.bat"),
	Tests: slices.Concat(commands("mvn", mavenTests), commands("mvnw", mavenTests),
		commands("gradle", gradleTests), commands("gradlew", gradleTests)),
})
