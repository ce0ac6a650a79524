package tools_test

import "testing"

func TestJava(t *testing.T) {
	java, test := setup("actions/setup-java@v5", `distribution: temurin, java-version: "$V"`), "./gradlew build"
	fixed := setup("actions/setup-java@v5", "distribution: temurin, java-version: 17")
	const toolchain = "java {\n  toolchain {\n    languageVersion = JavaLanguageVersion.of(17)\n  }\n}\n"
	build := func(script string) files { return files{"build.gradle": script} }
	const byBuild = "17 by build.gradle"
	tryVariants(t, job{entry: "java: [21]", steps: []string{java, test}, files: build(toolchain)}, []variant{
		{"toolchain", job{}, byBuild},
		{"with the wrapper", job{files: files{"build.gradle": toolchain, "gradlew": "#!/bin/sh\nexec \"$JAVA_HOME/bin/java\" -jar wrapper.jar \"$@\"\n"}}, byBuild},
		{"same major", job{entry: "java: [17.0.9]"}, ""},
		{"old name", job{entry: `java: ["1.8"]`, files: build("kotlin { jvmToolchain(8) }")}, ""},
		{"Kotlin", job{files: build("kotlin {\n jvmToolchain(17)\n}")}, byBuild},
		{"one line", job{files: build("java.toolchain.languageVersion.set(JavaLanguageVersion.of(17))")}, byBuild},
		{"none", job{files: build("plugins { id 'java' }")}, ""},
		{"comment", job{files: build("/*\n" + toolchain + "*/")}, ""},
		{"property", job{files: build("java { toolchain { languageVersion = JavaLanguageVersion.of(jdk) } }")}, ""},
		{"condition", job{files: build("if (!ci) {\n" + toolchain + "}")}, ""},
		{"compiler only", job{files: build("compileJava { javaCompiler = javaToolchains.compilerFor { languageVersion = JavaLanguageVersion.of(17) } }")}, ""},
		{"launcher", job{files: build(toolchain + "test { javaLauncher = current }")}, ""},
		{"subproject", job{files: files{"settings.gradle.kts": `include("lib")`, "lib/build.gradle.kts": toolchain}}, "17 by lib/build.gradle.kts"},
		{"inherited", job{files: files{"settings.gradle": "include 'a',\n 'b:c'\n", "build.gradle": "subprojects {\n" + toolchain + "}"}}, byBuild},
		{"a project without one", job{files: files{"settings.gradle": "include 'a'", "build.gradle": toolchain, "a/build.gradle": ""}}, ""},
		{"computed projects", job{files: files{"settings.gradle": "dirs.each { include it }", "build.gradle": toolchain}}, ""},
		{"buildSrc", job{files: files{"buildSrc/build.gradle": "", "build.gradle": toolchain}}, ""},
		{"the build gets the value", job{head: `env: {JDK: "$V"}`}, ""},
		{"no tests", steps(java, "./gradlew spotlessApply"), ""},
		{"second setup", steps(java, fixed, "mvn -B verify").with(files{"pom.xml": "<project/>"}), "17 by actions/setup-java"},
		{"second setup with Maven toolchains", steps(java, fixed, "mvn -B verify").with(files{"pom.xml": "<jdkToolchain/>"}), ""},
		{"Maven is given the earlier Java", steps(java, fixed, "mvn test -Djvm=$JAVA_HOME_21_X64/bin/java").with(files{"pom.xml": "<project/>"}), ""},
		{"JAVA_HOME is set back", steps(java, fixed, "JAVA_HOME=$JAVA_HOME_21_X64 mvn test").with(files{"pom.xml": "<project/>"}), ""},
	})
}
