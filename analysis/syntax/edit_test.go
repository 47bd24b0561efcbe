package syntax

import "testing"

func TestApplyEdits(t *testing.T) {
	edit := func(start, end int, text string) Edit {
		return Edit{Location: Location{Span: Span{Start: start, End: end}}, Text: text}
	}
	if got, err := ApplyEdits("abcd", []Edit{edit(2, 4, "X"), edit(2, 2, "1"), edit(2, 2, "2"), edit(0, 1, "")}); got != "b12X" {
		t.Errorf("got %q, %v", got, err)
	}
	for _, edits := range [][]Edit{{edit(0, 2, ""), edit(1, 3, "")}, {edit(3, 5, "")}, {edit(2, 1, "")}} {
		if _, err := ApplyEdits("abcd", edits); err == nil {
			t.Errorf("%v is accepted", edits)
		}
	}
}
