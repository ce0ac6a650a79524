package tools

const rubyChores = "install update config lock list check env cache clean"

func (o *Observer) ruby(name string, args arguments, p place) {
	verb := args.operands().at(0)
	if name == "gem" || name == "bundle" && among(verb, rubyChores) || verb == "" && (name == "bundle" || name == "ruby") {
		return
	}
	line := name + " " + args.String()
	// Rake's default task is the tests, by custom.
	byDefault := args.at(max(0, len(args)-1)) == "rake" || name == "rake" && verb == ""
	o.ranIf(byDefault || testWords.MatchString(line), ruby, p.Site, o.onPath(ruby, p))
	o.otherProgram(name, args, p)
}
