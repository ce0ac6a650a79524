package knowledge

import (
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/version"
)

// PHP is the PHP interpreter.
var PHP = register(Language{
	ID: "php", Title: "PHP", Words: []string{"php"},
	SeriesLength: 2,
	Aliases:      strings.Fields("highest lowest nightly master"),
	// setup-php takes 8 for 8.0.
	Normalize: func(v version.Version) []int {
		if len(v.Numbers) == 1 && !v.Wildcard {
			return []int{v.Numbers[0], 0}
		}
		return v.Numbers
	},
	Products: []string{"php"},

	// Source: shivammathur/setup-php c9e91c1e, src/utils.ts.
	Setups: []Setup{{Action: "shivammathur/setup-php", Input: "php-version", FileInput: "php-version-file",
		DefaultFiles: []string{".php-version", "composer.lock", "composer.json"}, Default: "latest",
		Variables: []string{"php-version", "PHP-VERSION"}}},
	Images:       []string{"php"},
	VersionFiles: []string{".php-version"},
	ProjectFiles: []string{"composer.json"},
	VersionKeys: map[string][]string{
		"composer.lock": {"platform-overrides.php"},
		"composer.json": {"config.platform.php"},
	},
	Extensions: []string{".php"},
	Manifests: []Manifest{
		{File: "composer.json", Key: "require.php", Notation: ComposerRange},
		{File: "composer.json", Key: "require.php-64bit", Notation: ComposerRange},
	},

	Programs: strings.Fields("php composer phpunit simple-phpunit paratest pest behat phpspec codecept tester"),
	Tests:    append(strings.Fields("phpunit simple-phpunit paratest pest behat phpspec codecept tester"), "composer test"),
	Chores: commands("composer", `install i update u upgrade require remove config validate show info audit global
		self-update dump-autoload dumpautoload clear-cache outdated diagnose`),

	Switchers: strings.Fields("phpenv phpbrew switch-php"),
})
