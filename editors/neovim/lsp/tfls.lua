---@brief
---
--- tfls, a language server that infers types in Terraform, OpenTofu, Terragrunt and Pulumi YAML.
--- The `tfls` program must be on `$PATH`.
---
--- ```lua
--- vim.lsp.config('tfls', { settings = { tfls = { strict = true } } }) -- optional
--- vim.lsp.enable('tfls')
--- ```
---
--- In an attached buffer, `:LspTflsSchemas` shows which provider schemas are in use,
--- `:LspTflsSyncSchemas` caches those of the installed providers, and `:LspTflsGet`
--- downloads remote modules and the schemas and documentation of providers.

-- File types that tfls shares with other servers, and the names it serves in each.
local shared = {
  hcl = '{*.{tftest,tofutest,tfmock,tfcomponent,tfstack,tfdeploy,tfquery},terragrunt,terragrunt.stack,terragrunt.values}.hcl',
  jinja = '*.tf.j2',
  json = '{*.{tf,tofu,tfvars,tftest,tofutest,tfmock,tfcomponent,tfstack,tfdeploy,tfquery}.json,terragrunt.hcl.json,Main.json,*policy*.json}',
  nickel = '*.ncl',
  yaml = '{Pulumi.yaml,Pulumi.yml,Pulumi.*.yaml,Pulumi.*.yml,Main.yaml}',
}

local function serves(bufnr)
  local glob = shared[vim.bo[bufnr].filetype]
  local path = vim.api.nvim_buf_get_name(bufnr)
  local name = vim.fs.basename(path)
  if not glob or vim.glob.to_lpeg(glob):match(name) then
    return true
  end
  -- Only tfls knows whether a Terragrunt unit includes or reads a file such as env.hcl.
  local program = vim.lsp.config.tfls.cmd[1]
  return name:match('^[^.]+%.hcl$') and vim.system({ program, 'reads', path }):wait().code == 0
end

local function show_schemas(client, bufnr)
  local params = { textDocument = vim.lsp.util.make_text_document_params(bufnr) }
  client:request('tfls/schemas', params, function(err, result)
    if err then
      return vim.notify('tfls: ' .. err.message, vim.log.levels.ERROR)
    end
    local lines = vim.tbl_map(function(schema)
      return schema.name .. ': ' .. schema.reason
    end, result.providers)
    vim.notify(#lines > 0 and table.concat(lines, '\n') or 'tfls: this module uses no provider')
  end, bufnr)
end

-- Runs a reference-count lens, whose arguments are a document and a position.
local function show_references(command, context)
  local encoding = vim.lsp.get_client_by_id(context.client_id).offset_encoding
  local uri, position = unpack(command.arguments)
  vim.lsp.util.show_document({ uri = uri, range = { start = position, ['end'] = position } }, encoding)
  vim.lsp.buf.references({ includeDeclaration = false })
end

---@type vim.lsp.Config
return {
  cmd = { 'tfls', 'serve' },
  -- Pulling would leave other buffers stale before Neovim 0.12.
  init_options = { diagnostics = 'push' },
  capabilities = { experimental = { showReferencesCommandId = 'tfls.showReferences' } },
  commands = { ['tfls.showReferences'] = show_references },
  filetypes = vim.list_extend(
    { 'terraform', 'terraform-vars', 'terraform-template', 'opentofu', 'opentofu-vars' },
    vim.tbl_keys(shared)
  ),
  -- The repository comes before the module, so that a rename reaches the module's callers.
  root_markers = { '.git', '.tfls.hcl', '.jinjaformrc', '.terraform.lock.hcl', 'Pulumi.yaml', 'Pulumi.yml' },
  root_dir = function(bufnr, on_dir)
    if serves(bufnr) then
      on_dir(nil) -- Leaves the choice to root_markers.
    end
  end,
  on_attach = function(client, bufnr)
    vim.api.nvim_buf_create_user_command(bufnr, 'LspTflsSchemas', function()
      show_schemas(client, bufnr)
    end, { desc = 'Show which provider schemas tfls uses' })
    vim.api.nvim_buf_create_user_command(bufnr, 'LspTflsSyncSchemas', function()
      client:exec_cmd({
        title = 'Sync schemas',
        command = 'tfls.syncSchemas',
        arguments = { vim.uri_from_bufnr(bufnr) },
      }, { bufnr = bufnr })
    end, { desc = 'Run the installed providers and cache their schemas' })
    vim.api.nvim_buf_create_user_command(bufnr, 'LspTflsGet', function()
      client:exec_cmd({ title = 'Get', command = 'tfls.get', arguments = { vim.uri_from_bufnr(bufnr) } }, { bufnr = bufnr })
    end, { desc = 'Download remote modules, provider schemas and their documentation' })
  end,
}
