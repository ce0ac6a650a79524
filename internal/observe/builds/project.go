package builds

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/source"
	"github.com/matrixvet/matrixvet/internal/base/value"
	"github.com/matrixvet/matrixvet/internal/simulate/world"
)

// project is the services of some Compose files.
type project struct {
	*reading
	env      world.Env
	names    []string
	services map[string]layers
	// refused means that a file could not be followed, so any service may be other than it seems.
	refused bool
}

var (
	composeNames  = []string{"compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"}
	overrideNames = []string{
		"compose.override.yml", "compose.override.yaml", "docker-compose.override.yml", "docker-compose.override.yaml",
	}
)

// loadProject reads the files that a Compose command's own options lead to.
func (r *reading) loadProject(c *world.Command, a world.Options) *project {
	p := &project{reading: r, env: r.Env.Set("PWD", value.Plain(c.Dir)), services: map[string]layers{}}
	paths := func(names []value.Text) (all []string) {
		for _, name := range names {
			all = append(all, c.Path(name.String()))
		}
		return all
	}
	files, envFiles, stdin := paths(a.All("-f --file")), paths(a.All("--env-file")), c.Path("-")
	if envFiles == nil {
		envFiles = paths(items(r.option(r.Env, "COMPOSE_ENV_FILES"), ","))
	}
	projectDir := func() string {
		if given := a.Last("--project-directory --workdir"); given.Len() > 0 {
			return c.Path(given.String())
		}
		if i := slices.IndexFunc(files, func(file string) bool { return file != stdin }); i >= 0 {
			return world.Resolve(path.Dir(files[i]), ".")
		}
		return c.Dir
	}
	// The first .env may name the files, and the folder of those may have a second one.
	firstDir := projectDir()
	defaults := envFiles == nil && !world.Names("1 true").Has(r.option(r.Env, "COMPOSE_DISABLE_ENV_FILE").String())
	if defaults {
		envFiles = r.dotEnv(firstDir)
	}
	p.env = r.withEnvFiles(p.env, envFiles)
	if files == nil {
		separator := cmp.Or(r.option(p.env, "COMPOSE_PATH_SEPARATOR").String(), ":")
		files = paths(items(r.option(p.env, "COMPOSE_FILE"), separator))
	}
	if files == nil {
		files = r.defaultComposeFiles(firstDir)
	}
	dir := projectDir()
	if defaults && dir != firstDir {
		p.env = r.withEnvFiles(p.env, r.dotEnv(dir))
	}
	if name := a.Last("-p --project-name"); name.Len() > 0 {
		p.env = p.env.Set("COMPOSE_PROJECT_NAME", name)
	} else if !p.env.Has("COMPOSE_PROJECT_NAME") {
		p.env = p.env.Set("COMPOSE_PROJECT_NAME", value.UnknownText())
	}
	for _, file := range files {
		if file == stdin {
			p.add(input{"the Compose file on standard input", clean(c.Stdin.Under(r.Guard))}, dir, p.env)
		} else {
			p.add(r.open(r.Disk, "Compose file", file), dir, p.env)
		}
	}
	return p
}

// dotEnv lists a folder's .env, if it has one.
func (r *reading) dotEnv(dir string) []string {
	if file, found := r.firstPresent(r.Disk, dir, ".env"); found && r.Stat(file).Kind != world.Folder {
		return []string{file}
	}
	return nil
}

// defaultComposeFiles looks in a folder, and then in those above it.
func (r *reading) defaultComposeFiles(start string) []string {
	for dir := start; ; dir = path.Dir(dir) {
		if file, found := r.firstPresent(r.Disk, dir, composeNames...); found {
			if override, found := r.firstPresent(r.Disk, dir, overrideNames...); found {
				return []string{file, override}
			}
			return []string{file}
		}
		if dir == world.Workspace || dir == path.Dir(dir) {
			return []string{world.Resolve(start, composeNames[0])}
		}
	}
}

func (p *project) refuse(what string, why world.Reason) {
	if !p.refused {
		p.skip(what, why)
	}
	p.refused = true
}

// parse returns the top of a Compose file, or nothing for one that cannot be followed.
func (p *project) parse(file input, dir string, env world.Env) layers {
	if p.refused || !p.spend(file.text.Cost()) {
		return nil
	}
	// An unknown that starts a line may be any number of entries.
	startsUnknown := func(line value.Text) bool { return strings.HasPrefix(line.TrimSpace().String(), value.Hole) }
	if !file.text.Known() && slices.ContainsFunc(file.text.Lines(), startsUnknown) {
		p.refuse(file.name, world.UnknownCode)
		return nil
	}
	parsed := parsedOnce(&p.documents, file.text, parseYAML)
	if parsed.err != nil && parsed.err.Limit != nil {
		p.found.Unread = append(p.found.Unread, Unread{What: file.name, Reason: world.PastLimit, Limit: parsed.err.Limit})
	}
	if parsed.err != nil {
		p.refuse(file.name, world.Unparsed)
		return nil
	}
	return layers{{parsed.root, &document{p.reading, file.text, dir, env}}}
}

// add lays a file, with those that it includes, over the project.
func (p *project) add(file input, dir string, env world.Env) {
	top := p.parse(file, dir, env)
	for _, included := range top.get("include").list() {
		p.include(included)
	}
	for _, pair := range top.get("services").top().entries() {
		name := pair.Key.Text
		if _, known := p.services[name]; !known {
			p.names = append(p.names, name)
		}
		if pair.Value.Tag != "" {
			p.services[name] = nil
		}
		p.services[name] = append(p.services[name], p.extended(top, name, file.name, nil)...)
	}
}

func (p *project) include(entry layer) {
	files, own := layers{entry}.texts(), layers{entry}
	if entry.Is(source.Mapping) {
		files = own.get("path").texts()
	}
	if files == nil || !p.spend(500) {
		return
	}
	dir := path.Dir(world.Resolve(entry.in.dir, files[0].String()))
	if given := own.text("project_directory"); given.Len() > 0 {
		dir = world.Resolve(entry.in.dir, given.String())
	}
	var envFiles []string
	for _, name := range own.get("env_file").texts() {
		envFiles = append(envFiles, world.Resolve(entry.in.dir, name.String()))
	}
	if envFiles == nil {
		envFiles = p.dotEnv(dir)
	}
	env := p.withEnvFiles(entry.in.env, envFiles)
	for _, name := range files {
		p.add(p.open(p.Disk, "Compose file", world.Resolve(entry.in.dir, name.String())), dir, env)
	}
}

// extended returns a service of one file, on top of those that it extends.
func (p *project) extended(top layers, name, file string, chain []string) layers {
	service := top.get("services").get(name)
	extends := service.get("extends")
	if extends == nil || p.refused || !p.spend(1+len(chain)) {
		return service
	}
	if slices.Contains(chain, file+" "+name) {
		p.refuse(file, world.Unparsed)
		return nil
	}
	chain = append(chain, file+" "+name)
	base, in := extends.top().text(), extends.top().in
	if extends.top().Is(source.Mapping) {
		base = extends.text("service")
	}
	if other := extends.text("file"); other.Len() > 0 {
		place := world.Resolve(in.dir, other.String())
		opened := p.open(p.Disk, "Compose file", place)
		top, file = p.parse(opened, path.Dir(place), in.env), opened.name
	}
	below := p.extended(top, base.String(), file, chain)
	if below == nil {
		p.refuse("the service that "+name+" extends in "+file, world.UnknownCode)
	}
	return append(below, service...)
}
