package compilers

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matrixvet/matrixvet/internal/base/source"
)

// configure runs CMake on a project that needs no compiler, and returns what it prints and its folder.
func configure(t *testing.T, lists string, env []string, args ...string) (output, dir string) {
	for _, program := range []string{"cmake", "ninja"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("%s is not installed", program)
		}
	}
	dir = t.TempDir()
	text := "cmake_minimum_required(VERSION 3.20)\nproject(app NONE)\n" + lists
	if err := os.WriteFile(filepath.Join(dir, "CMakeLists.txt"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return cmake(t, dir, env, append([]string{"-B", "out"}, args...)...), dir
}

func cmake(t *testing.T, dir string, env []string, args ...string) string {
	command := exec.Command("cmake", args...)
	command.Dir, command.Env = dir, append(os.Environ(), env...)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return string(output)
}

func TestASetHidesAnOptionAsInCMake(t *testing.T) {
	for _, lists := range []string{
		"set(CMAKE_CXX_STANDARD 17)",
		`SET ( CMAKE_CXX_STANDARD "17" ) # (always`,
		`set(CMAKE_CXX_STANDARD 17 CACHE STRING "the standard (of C++)")`,
		`set(CMAKE_CXX_STANDARD 17 CACHE STRING "" FORCE)`,
		"if(NOT (CMAKE_CXX_STANDARD))\nset(CMAKE_CXX_STANDARD 17)\nendif()",
		"if(WIN32)\nendif()\nset(CMAKE_CXX_STANDARD 17)",
		"function(unused)\nset(CMAKE_CXX_STANDARD 17)\nendfunction()",
		"#[[\nset(CMAKE_CXX_STANDARD 17)\n]]",
		"set(CMAKE_CXX_STANDARD 17)\nunset(CMAKE_CXX_STANDARD)",
		"set(given ${CMAKE_CXX_STANDARD})\nset(CMAKE_CXX_STANDARD 17)\nset(CMAKE_CXX_STANDARD ${given})",
	} {
		output, _ := configure(t, lists+"\nmessage(\"standard=${CMAKE_CXX_STANDARD}\")\n", nil, "-GNinja", "-DCMAKE_CXX_STANDARD=20")
		_, fixed := parseCMakeLists(source.NewFile("", "", lists)).fixed["CMAKE_CXX_STANDARD"]
		if fixed != strings.Contains(output, "standard=17") {
			t.Errorf("%s\nthe model finds it fixed: %v; CMake: %s", lists, fixed, output)
		}
	}
}

func TestCMakeReadsOnlyTheBuildTypeUnderItsOwnName(t *testing.T) {
	var lists string
	var env []string
	for name := range cmakeSettings {
		lists += "message(\"" + name + "=${" + name + "}\")\n"
		env = append(env, name+"=given")
	}
	output, _ := configure(t, lists, env, "-GNinja")
	for name, variable := range cmakeSettings {
		if strings.Contains(output, name+"=given") != (variable == name) {
			t.Errorf("%s: %s", name, output)
		}
	}
}

func TestASingleConfigGeneratorIgnoresTheOption(t *testing.T) {
	_, dir := configure(t, showConfiguration, nil, "-GNinja", "-DCMAKE_BUILD_TYPE=Debug")
	if output := cmake(t, dir, nil, "--build", "out", "--config", "Release"); !strings.Contains(output, "built=Debug") {
		t.Errorf("got %s", output)
	}
}

const showConfiguration = "add_custom_target(show ALL ${CMAKE_COMMAND} -E echo built=$<CONFIG>)\n"

func TestAMultiConfigGeneratorBuildsDebug(t *testing.T) {
	_, dir := configure(t, showConfiguration, nil, "-GNinja Multi-Config", "-DCMAKE_BUILD_TYPE=Release")
	if output := cmake(t, dir, nil, "--build", "out"); !strings.Contains(output, "built=Debug") {
		t.Errorf("got %s", output)
	}
}
