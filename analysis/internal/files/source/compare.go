package source

// IsCopy reports whether the second file has the text of the first. It keeps nothing of the second.
func (v *View) IsCopy(original, copied string) bool {
	want, err := v.Read(original)
	if err != nil {
		return false
	}
	if text, isOpen := v.open[copied]; isOpen {
		return text == want
	}
	content, err := read(copied, Content{})
	return err == nil && content.Text == want
}
