package knowledge

import "strings"

// PHP is the PHP interpreter.
var PHP = register(Language{
	ID: "php", Title: "PHP", Words: []string{"php"},
	SeriesLength: 2,
	Products:     []string{"php"},

	// Source: shivammathur/setup-php c9e91c1e, src/utils.ts.
	Setups: []Setup{{Action: "shivammathur/setup-php", Input: "php-version", FileInput: "php-version-file",
		DefaultFiles: []string{".php-version"}}},
	Images:       []string{"php"},
	VersionFiles: []string{".php-version"},
	ProjectFiles: []string{"composer.json"},
	Extensions:   []string{".php"},
	Manifests:    []Manifest{{File: "composer.json", Key: "require.php", Notation: ComposerRange}},

	Programs: strings.Fields("php composer phpunit simple-phpunit paratest pest behat phpspec codecept tester"),
	Tests:    append(strings.Fields("phpunit simple-phpunit paratest pest behat phpspec codecept tester"), "composer test"),
	Chores: commands("composer", `install i update u upgrade require remove config validate show info audit global
		self-update dump-autoload dumpautoload clear-cache outdated diagnose`),
})
