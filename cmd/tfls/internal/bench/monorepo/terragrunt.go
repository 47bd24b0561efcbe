package monorepo

import (
	_ "embed"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/tools/txtar"
)

//go:embed terragrunt.txtar
var terragruntFiles []byte

// EnvironmentSize is the number of units in each environment that WriteUnits writes.
const EnvironmentSize = 20

// WriteUnits writes Terragrunt units that all include one root file. Each environment has a network, and services that depend on it.
func WriteUnits(top string, environments int) error {
	for _, file := range txtar.Parse(terragruntFiles).Files {
		for environment := range copies(file.Name, "ENVIRONMENT", environments) {
			for service := range copies(file.Name, "SERVICE", EnvironmentSize-1) {
				numbered := strings.NewReplacer("ENVIRONMENT", strconv.Itoa(environment), "SERVICE", strconv.Itoa(service))
				if err := writeFile(filepath.Join(top, numbered.Replace(file.Name)), []byte(numbered.Replace(string(file.Data)))); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// copies says how often a file is written, given the count for one whose name holds a word.
func copies(name, word string, count int) int {
	if strings.Contains(name, word) {
		return count
	}
	return 1
}
