package pulumi

import (
	"slices"
	"strings"

	"tfls/analysis/diag"
	"tfls/analysis/internal/dialect/pulumi/yamltree"
	"tfls/analysis/syntax"
)

// secretValues returns the values in a file that are written in the clear, but are secrets.
func (c *checker) secretValues(file *yamltree.File) (values []*node) {
	var visit func(n *node)
	visit = func(n *node) {
		if c.isSecretValue(n, file) {
			values = append(values, n)
			return
		}
		for _, item := range n.Items {
			visit(item)
		}
	}
	if file.Root != nil {
		visit(file.Root)
	}
	return values
}

func (c *checker) isSecretValue(n *node, file *yamltree.File) bool {
	if n.Key == nil {
		return false
	}
	if slices.Contains(c.stacks, file) {
		return n.Parent == file.Root.Get("config") && c.declaresSecret(c.ownKey(n.Key.Text))
	}
	if n == defaultOf(n.Parent) {
		return isTrue(n.Parent.Get("secret"))
	}
	return callee(n.Parent) == "secret" && !isCall(n) && !interpolates(n)
}

func (c *checker) declaresSecret(key string) bool {
	if d := c.byName[key]; d != nil && isTrue(d.value.Get("secret")) {
		return true
	}
	return isTrue(c.setting("config").Get(key).Get("secret")) || isTrue(c.setting("template").Get("config").Get(key).Get("secret"))
}

// isWithinSecret reports whether a value in the file being read is a secret, or a part of one.
func (c *checker) isWithinSecret(n *node) bool {
	return n != nil && (c.isSecretValue(n, c.file) || c.isWithinSecret(n.Parent))
}

// concealSecrets keeps reports from quoting a line that holds a secret.
func (c *checker) concealSecrets(file *yamltree.File) {
	var secrets []syntax.Span
	for _, value := range c.secretValues(file) {
		secrets = append(secrets, value.Span)
	}
	sharesLine := func(at syntax.Location) bool {
		return at.Path == file.Path && slices.ContainsFunc(secrets, func(secret syntax.Span) bool {
			from, to := min(secret.End, at.Span.Start), max(secret.Start, at.Span.Start)
			return from >= to || !strings.Contains(file.Text[from:min(to, len(file.Text))], "\n")
		})
	}
	// What does not parse has no structure to tell a secret by.
	mayHoldSecrets := slices.Contains(c.stacks, file) || strings.Contains(file.Text, "secret")
	for i := range c.Diagnostics {
		d := &c.Diagnostics[i]
		d.Related = slices.DeleteFunc(slices.Clone(d.Related), func(related diag.Related) bool { return sharesLine(related.Location) })
		if d.Path != file.Path {
			continue
		}
		d.Secret = d.Secret || sharesLine(d.Location) || d.Code == diag.Syntax && mayHoldSecrets
		isWithin := slices.ContainsFunc(secrets, func(secret syntax.Span) bool { return secret.Covers(d.Span) })
		// A mismatch names the key, and describes a secret by its type alone.
		if isWithin && d.Code != diag.TypeMismatch {
			d.Conceal()
		}
	}
}
