package diag

import "strings"

// Codes for files that cannot be checked as they stand in the repository.
var (
	LegacyModule = declare(Code{
		Name: "legacy-module", Severity: Error, Title: "The whole module is written for Terraform 0.11",
		Explanation: "One error stands for ten or more, in a module that Terraform 0.11 can read and whose required_version does not rule that release out. " +
			"Run tfls upgrade, or set required_version to \"~> 0.11.0\" if the module stays on 0.11. --dialect modern lists each error.",
		Example: "output \"zones\" {\n  value = [\n" + strings.Repeat("    \"${list(\"a\")}\",\n", 10) + "  ]\n}\n",
	})
	EncryptedFile = declare(Code{
		Name: "encrypted-file", Severity: Notice, Title: "The file is encrypted in this checkout",
		Explanation: "git-crypt, Ansible Vault or transcrypt has encrypted the file, so it is not checked. " +
			"Names that it may declare are not reported as undeclared.",
		Example: "$ANSIBLE_VAULT;1.1;AES256\n3132\n",
	})
	MissingSubmodule = declare(Code{
		Name: "missing-submodule", Severity: Notice, Title: "A git submodule is not checked out",
		Explanation: "A module's source lies in a submodule whose folder is empty, so the calls into it are not checked. " +
			"Run git submodule update --init.",
		Example: "-- .gitmodules --\n[submodule \"shared\"]\n\tpath = shared\n-- main.tf --\nmodule \"app\" {\n  source = \"./shared/app\"\n}\n",
	})
)
