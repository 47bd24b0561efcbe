-- Plays a scenario in Neovim. ../../testdata/README.md describes the steps.
local patience = 120 * 1000
local notices = {}
vim.notify = function(message)
  table.insert(notices, message)
end

local function await(condition)
  assert(vim.wait(patience, condition, 20), 'timed out')
end

local function contains(text, part)
  return text:find(part, 1, true) ~= nil
end

local function client()
  return vim.lsp.get_clients({ name = 'tfls', bufnr = 0 })[1]
end

--- Returns the row and column, from zero, at which the text starts.
local function find(text)
  for row, line in ipairs(vim.api.nvim_buf_get_lines(0, 0, -1, true)) do
    local column = line:find(text, 1, true)
    if column then
      return row - 1, column - 1
    end
  end
  error('not in the buffer: ' .. text)
end

local function go_to(text, offset)
  local row, column = find(text)
  vim.wo.virtualedit = 'onemore'
  vim.api.nvim_win_set_cursor(0, { row + 1, column + (offset or 0) })
end

local function await_edit(command)
  local before = vim.b.changedtick
  command()
  await(function()
    return vim.b.changedtick ~= before
  end)
end

local steps = {}

function steps.open(file)
  vim.cmd.edit(file)
  await(client)
end

function steps.ignores(file)
  vim.cmd.edit(file)
  -- Attaching is scheduled, so it would be over before this is.
  local settled = false
  vim.schedule(function()
    settled = true
  end)
  await(function()
    return settled
  end)
  assert(not client(), 'tfls attached')
end

function steps.language(name)
  assert(vim.bo.filetype == name, 'the file type is ' .. vim.bo.filetype)
end

function steps.problem(text)
  await(function()
    return vim.iter(vim.diagnostic.get(0)):any(function(diagnostic)
      return contains(diagnostic.message, text)
    end)
  end)
end

function steps.clean()
  await(function()
    return #vim.diagnostic.get(0, { severity = { min = vim.diagnostic.severity.WARN } }) == 0
  end)
end

function steps.schemas(text)
  notices = {}
  vim.cmd.LspTflsSchemas()
  await(function()
    return contains(table.concat(notices), text)
  end)
end

function steps.replace(old, new)
  local row, column = find(old)
  vim.api.nvim_buf_set_text(0, row, column, row, column + #old, vim.split(new, '\n'))
end

-- Neovim shows no popup menu without a screen, so this applies the item's edit itself.
local function complete(after, typed, label, must_lead)
  steps.replace(after, after .. typed)
  go_to(after .. typed, #after + #typed)
  local encoding = client().offset_encoding
  local params = vim.lsp.util.make_position_params(0, encoding)
  local response = assert(client():request_sync('textDocument/completion', params, patience, vim.fn.bufnr()))
  local item = vim.iter(assert(response.result, vim.inspect(response.err)).items):find(function(item)
    return item.label == label
  end)
  assert(item, 'not offered; got ' .. vim.inspect(response.result))
  for _, other in ipairs(must_lead and response.result.items or {}) do
    assert(other == item or other.sortText > item.sortText, other.label .. ' comes first')
  end
  local edit = item.textEdit or { newText = item.textEditText or label, range = response.result.itemDefaults.editRange }
  vim.lsp.util.apply_text_edits({ { newText = edit.newText, range = edit.range or edit.replace } }, vim.fn.bufnr(), encoding)
end

function steps.complete(after, typed, label)
  complete(after, typed, label, false)
end

function steps.first(after, typed, label)
  complete(after, typed, label, true)
end

function steps.rename(at, name)
  go_to(at)
  await_edit(function()
    vim.lsp.buf.rename(name)
  end)
end

function steps.fix(at, title)
  go_to(at)
  await_edit(function()
    vim.lsp.buf.code_action({
      apply = true,
      filter = function(action)
        return contains(action.title, title)
      end,
    })
  end)
end

function steps.holds(file, text)
  vim.cmd('silent wall')
  local saved = table.concat(vim.fn.readfile(file, 'b'), '\n')
  assert(contains(saved, text), 'the file holds:\n' .. saved)
end

for _, step in ipairs(vim.json.decode(vim.env.TFLS_TEST_STEPS)) do
  local ok, failure = pcall(steps[step[1]], unpack(step, 2))
  if not ok then
    local state = { diagnostics = vim.diagnostic.get(0), notices = notices }
    error(('%s: %s\n%s'):format(table.concat(step, ' '), failure, vim.inspect(state)))
  end
end
