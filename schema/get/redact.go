package get

import (
	"os"
	"regexp"
	"strings"
)

const hidden = "(hidden)"

// summarize returns a program's error output on one line, with no credentials in it.
func summarize(output, address string) string {
	for _, secret := range secretsIn(address) {
		output = strings.ReplaceAll(output, secret, hidden)
	}
	for _, rule := range [][2]string{
		{`(?m)^ +(on main\.tf line \d+.*|\d+: .*)$`, ""}, // the temporary root, which the user has never seen
		{`://[^/\s]*@`, "://"},
		{`\?[\w.%-]+=[^\s"']*`, ""},
		{`(?i)\b(bearer|basic)\s+[\w.~+/=-]{8,}`, "$1 " + hidden},
		{`(?s) resp:.*`, ""}, // a registry's answer may repeat the request
		{`\s+`, " "},
	} {
		output = regexp.MustCompile(rule[0]).ReplaceAllString(output, rule[1])
	}
	const longest = 700
	output = strings.TrimSpace(output)
	if len(output) > longest {
		output = output[:longest] + "..."
	}
	return strings.ToValidUTF8(output, "")
}

// secretsIn lists the credentials in an address and in the environment, which a server might repeat in any form.
func secretsIn(address string) (secrets []string) {
	const shortest = 8 // a shorter value is more likely an ordinary word
	for _, match := range regexp.MustCompile(`://([^/@:]+)@|:([^/@:]+)@|[?&](\w+)=([^&]+)`).FindAllStringSubmatch(address, -1) {
		if secret := match[1] + match[2] + match[4]; match[3] != "ref" && len(secret) >= shortest {
			secrets = append(secrets, secret)
		}
	}
	secretName := regexp.MustCompile(`(?i)token|secret|password|_key$`)
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); secretName.MatchString(name) && len(value) >= shortest {
			secrets = append(secrets, value)
		}
	}
	return secrets
}
