package config

import "truegreen/scenarios/jsondoc"

// registry is the names that one part of the file defines.
type registry struct {
	noun, key string
	names     []string
	defined   map[string]bool
}

func newRegistry(noun, key string, names []string) registry {
	defined := make(map[string]bool, len(names))
	for _, name := range names {
		defined[name] = true
	}
	return registry{noun, key, names, defined}
}

func entriesOf(file *jsondoc.Node, noun, key string) registry {
	var names []string
	for _, entry := range file.Get(key).Members() {
		names = append(names, entry.Key.Text)
	}
	return newRegistry(noun, key, names)
}

func (r registry) resolve(doc *jsondoc.Document, reference *jsondoc.Node) {
	name := reference.Str()
	if name == "" || r.defined[name] {
		return
	}
	const mostCompared = 50 // Keeps the work linear, whatever the file holds.
	known := r.names[:min(len(r.names), mostCompared)]
	advice := "add it to " + jsondoc.Quote(r.key)
	if len(known) > 0 {
		advice = "write " + jsondoc.Choices(known) + ", or " + advice
	}
	report := doc.Errorf(reference.Span, codeUnknownName, "there is no %s %s; %s", r.noun, jsondoc.Show(name), advice)
	if guess := jsondoc.Suggest(name, known); guess != "" {
		report.Offer(jsondoc.Quote(guess))
	}
}

func checkReferences(doc *jsondoc.Document, file *jsondoc.Node) {
	services, targets := entriesOf(file, "service", "services"), entriesOf(file, "target", "targets")
	layers := file.Get("layers").Items()
	for _, layer := range layers {
		for _, need := range layer.Get("needs").Items() {
			if need.Str() != OllamaService {
				services.resolve(doc, need)
			}
		}
		checks := layer.Get("checks").Items()
		for _, check := range checks {
			targets.resolve(doc, check.Get("target"))
		}
		uniqueNames(doc, checks, "check of this layer")
	}
	names := uniqueNames(doc, layers, "layer")
	if len(names) < len(layers) {
		return // A layer's name is at fault, and may be the one that a loop means.
	}
	if len(layers) == 0 {
		names = Stacks()
	}
	known := newRegistry("layer", "layers", names)
	for _, loop := range file.Get("loops").Members() {
		known.resolve(doc, loop.Get("layer"))
		if len(layers) > 1 && loop.Is(jsondoc.Object) && loop.Get("layer") == nil && loop.Get("suite") == nil {
			doc.Errorf(loop.Head(), jsondoc.CodeMissingKey, `there are several layers; add "layer" with %s`, jsondoc.Choices(names))
		}
	}
}

// uniqueNames returns the names of objects, and reports each that is used again.
func uniqueNames(doc *jsondoc.Document, objects []*jsondoc.Node, noun string) []string {
	var names []string
	seen := map[string]bool{}
	for _, object := range objects {
		switch name := object.Get("name"); {
		case name.Str() == "":
		case seen[name.Text]:
			doc.Errorf(name.Span, codeDuplicateName, "another %s is named %s; rename one of them", noun, jsondoc.Show(name.Text))
		default:
			seen[name.Text] = true
			names = append(names, name.Text)
		}
	}
	return names
}
