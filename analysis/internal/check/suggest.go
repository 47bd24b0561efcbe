package check

import "tfls/analysis/syntax"

// suggestMember suggests an argument or attribute, and returns it if the written name is a slip for it.
// One that only shares words with the name is too weak a sign to weigh the finding by.
func (f *finding) suggestMember(written syntax.Ident, candidates []string) string {
	near := f.Suggest(written, candidates)
	if near == "" {
		f.SuggestByWords(written, candidates)
	}
	return near
}
