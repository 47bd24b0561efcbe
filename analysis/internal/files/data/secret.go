package data

import (
	"slices"
	"strings"
)

// SecretWords suggest a secret where they stand in a name. Many secrets are in values that are not marked sensitive.
var SecretWords = []string{
	"accesskey", "apikey", "connectionstring", "credential", "credentials", "passphrase", "passwd", "password", "privatekey",
	"secret", "secretkey", "secrets", "token",
}

var withoutSeparators = strings.NewReplacer("_", "", "-", "")

// MentionsSecret reports whether a name has one of SecretWords anywhere.
func MentionsSecret(name string) bool { return hasSecretWord(name, strings.Contains) }

// namesSecret reports whether a name ends in one of SecretWords, as db_password does and secret_name does not.
func namesSecret(name string) bool { return hasSecretWord(name, strings.HasSuffix) }

func hasSecretWord(name string, has func(name, word string) bool) bool {
	name = withoutSeparators.Replace(strings.ToLower(name))
	return slices.ContainsFunc(SecretWords, func(word string) bool { return has(name, word) })
}
