package lang

import "tfls/analysis/types"

var provisioner = &Block{
	Labels: []string{"type"}, Self: true, Ephemeral: true,
	Doc: "Runs a command or copies a file when the resource is created or destroyed.",
	Body: &Body{
		Args: args{
			"when": {Type: anything, Use: Keyword, Quotable: true, Keywords: []string{"create", "destroy"}, Doc: "When it runs."},
			"on_failure": {Type: anything, Use: Keyword, Quotable: true, Keywords: []string{"continue", "fail"},
				Doc: "Whether a failure stops the run."},
		},
		Blocks: blocks{"connection": connection, "_": escape},
	},
	Variants: map[string]*Body{
		"local-exec": {Args: args{
			"command":     {Type: text, Required: true, Doc: "The command to run on the machine that runs Terraform."},
			"interpreter": {Type: texts, Doc: "The program and arguments that are given the command."},
			"working_dir": {Type: text, Doc: "The folder to run it in."},
			"environment": {Type: types.MapOf(text), Doc: "Extra environment variables."},
			"quiet":       {Type: boolean, Doc: "Keeps the command itself out of the log."},
		}},
		"remote-exec": {Args: args{
			"inline":  {Type: texts, Doc: "Commands to run on the remote machine."},
			"script":  {Type: text, Doc: "A local script to copy over and run."},
			"scripts": {Type: texts, Doc: "Local scripts to copy over and run in order."},
		}},
		"file": {Args: args{
			"source":      {Type: text, Doc: "The local file or folder to copy."},
			"content":     {Type: text, Doc: "The text to write, in place of source."},
			"destination": {Type: text, Required: true, Doc: "The path on the remote machine."},
		}},
	},
}

// RemovedProvisioners are those that Terraform had until 0.15. It refuses them now even if a plugin has the name.
var RemovedProvisioners = []string{"chef", "habitat", "puppet", "salt-masterless"}

var connection = &Block{Max: 1, Self: true, Ephemeral: true, Doc: "How provisioners reach the remote machine.", Body: connectionBody()}

func connectionBody() *Body {
	// A provisioner's connection is merged with its resource's, so either may hold the host.
	body := &Body{Lenient: true, Args: args{"host": {Type: text, Required: true, Doc: "The address to connect to."}}}
	for constraint, names := range map[*types.Type][]string{
		text: {
			"type", "user", "password", "timeout", "script_path", "target_platform", "private_key", "certificate", "host_key",
			"agent_identity", "proxy_scheme", "proxy_host", "proxy_user_name", "proxy_user_password", "bastion_host", "bastion_host_key",
			"bastion_user", "bastion_password", "bastion_private_key", "bastion_certificate", "cacert",
		},
		number:  {"port", "proxy_port", "bastion_port"},
		boolean: {"agent", "https", "insecure", "use_ntlm"},
	} {
		for _, name := range names {
			body.Args[name] = &Arg{Type: constraint}
		}
	}
	return body
}
