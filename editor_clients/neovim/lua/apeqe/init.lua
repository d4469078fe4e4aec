local M = {}

local XML_SUFFIXES = { "xlf", "xliff", "xlf2", "sdlxliff", "mqxliff", "mxliff", "txlf", "tmx" }
local FILETYPES = { po = "po", csv = "csv", tsv = "tsv" }
--- For the suffixes that neither Neovim nor another plugin knows.
local FALLBACK_FILETYPES = {
  arb = "json",
  xcstrings = "json",
  stringsdict = "xml",
  resx = "xml",
  resw = "xml",
  strings = "strings",
  ftl = "fluent",
  srt = "srt",
  vtt = "vtt",
  sbv = "srt",
}
--- Files of these types are mostly no translations.
local GENERAL_FILETYPES = { "xml", "json", "jsonc", "yaml", "jproperties", "fluent", "ftl" }
--- In a path: a word of two letters, or a place where longer codes are kept.
local SIGNS_OF_LANGUAGE = { "%f[%w]%a%a%f[%W]", "values%-", "locale", "lang", "i18n", "l10n" }
local FIX_SEGMENT = "Apply all safe fixes in this segment"
local STATES = {
  loading = "loading the model",
  downloading = "downloading the model",
  modelMissing = "rules only, see :ApeqeDownloadModel",
  noModel = "rules only",
  modelFailed = "the model failed",
  unreadable = "not all readable",
}

M.FILETYPES = { "po", "csv", "tsv", "strings", "srt", "vtt", unpack(GENERAL_FILETYPES) }

---@class apeqe.Status
---@field uri string
---@field state string
---@field checked integer
---@field total integer
---@field findings integer
---@field memory string|vim.NIL

---@param buffer integer
---@return vim.lsp.Client?
local function client_of(buffer)
  return vim.lsp.get_clients({ name = "apeqe", bufnr = buffer })[1]
end

local function send_cursor()
  local client = client_of(vim.api.nvim_get_current_buf())
  if client then
    local place = vim.lsp.util.make_position_params(0, client.offset_encoding)
    ---@diagnostic disable-next-line: param-type-mismatch
    client:notify("apeqe/cursor", { uri = place.textDocument.uri, position = place.position })
  end
end

local function fix_segment()
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title == FIX_SEGMENT
    end,
  })
end

---@param client vim.lsp.Client
---@param buffer integer
local function attach(client, buffer)
  vim.api.nvim_create_autocmd({ "CursorMoved", "CursorMovedI", "BufEnter" }, {
    group = vim.api.nvim_create_augroup("apeqe.cursor." .. buffer, {}),
    buffer = buffer,
    callback = send_cursor,
  })
  vim.api.nvim_buf_create_user_command(buffer, "ApeqeFixSegment", fix_segment, {
    desc = FIX_SEGMENT,
  })
  vim.api.nvim_buf_create_user_command(buffer, "ApeqeDownloadModel", function()
    client:exec_cmd({ title = "Download the model", command = "apeqe.downloadModel" })
  end, { desc = "Download the model, or try again to load it" })
  send_cursor()
end

local function warn_if_not_installed()
  local command = vim.lsp.config.apeqe.cmd
  if type(command) == "table" and vim.fn.executable(command[1]) == 0 then
    local advice = "apeqe: cannot run %s. Put it on PATH, or set cmd with vim.lsp.config('apeqe')."
    vim.notify_once(advice:format(command[1]), vim.log.levels.WARN)
  end
end

--- Neovim's own detection tells upper case from lower, and knows Qt's files by their first line.
---@param path string
---@param buffer integer
---@return string?
local function filetype_of(path, buffer)
  local suffix = vim.fn.fnamemodify(path, ":e"):lower()
  if suffix == "ts" and buffer > 0 then
    local head = table.concat(vim.api.nvim_buf_get_lines(buffer, 0, 20, false), "\n")
    local is_xml = head:find("^%s*<[?!]") or head:find("^%s*<TS%s+%w+%s*=")
    return (is_xml or head:find("^%s*<TS>%s*<")) and "xml" or nil
  end
  return vim.list_contains(XML_SUFFIXES, suffix) and "xml" or FILETYPES[suffix]
end

---@param buffer integer
---@return boolean
local function holds_its_source(buffer)
  local suffix = vim.fn.fnamemodify(vim.api.nvim_buf_get_name(buffer), ":e"):lower()
  return vim.list_contains({ "po", "ts", "xcstrings", unpack(XML_SUFFIXES) }, suffix)
end

--- As `de.json`, `fil/app.ftl` or `values-pt-rBR/strings.xml` do. The server looks closer.
---@param buffer integer
---@return boolean
local function may_name_language(buffer)
  local parts = vim.split(vim.fn.fnamemodify(vim.api.nvim_buf_get_name(buffer), ":.:r"), "[/\\]")
  local path = table.concat(parts, "/", math.max(#parts - 4, 1))
  return vim.iter(SIGNS_OF_LANGUAGE):any(function(sign)
    return path:lower():find(sign) ~= nil
  end)
end

--- Most XML, JSON and YAML files are not translations, and should not start a server.
---@param buffer integer
---@return boolean
function M.may_be_bilingual(buffer)
  local is_general = vim.list_contains(GENERAL_FILETYPES, vim.bo[buffer].filetype)
  return not is_general or holds_its_source(buffer) or may_name_language(buffer)
end

---@param status apeqe.Status
function M.on_status(_, status)
  vim.b[vim.uri_to_bufnr(status.uri)].apeqe_status = status
  vim.cmd.redrawstatus({ bang = true })
end

--- A few words for the status line; none in a buffer that is not a translation.
---@return string
function M.status()
  local status = vim.b.apeqe_status ---@type apeqe.Status?
  if not status or status.state == "notBilingual" then
    return ""
  end
  local words = { ("%d to review"):format(status.findings) }
  if status.state == "checking" then
    table.insert(words, ("%d of %d checked"):format(status.checked, status.total))
  elseif STATES[status.state] then
    table.insert(words, STATES[status.state])
  elseif status.total == 0 then
    table.insert(words, "nothing checked")
  end
  local memory = status.memory
  table.insert(words, type(memory) == "string" and "memory " .. memory or "no memory")
  return "apeqe: " .. table.concat(words, ", ")
end

--- Called once, when Neovim loads the plugin.
function M.enable()
  vim.filetype.add({ pattern = { [".+%.%w+"] = filetype_of } })
  local function fallback(path)
    return FALLBACK_FILETYPES[vim.fn.fnamemodify(path, ":e"):lower()]
  end
  vim.filetype.add({ pattern = { [".+%.%a+"] = { fallback, { priority = -math.huge } } } })
  local group = vim.api.nvim_create_augroup("apeqe", {})
  vim.api.nvim_create_autocmd("FileType", {
    group = group,
    pattern = { "po", "xml" },
    callback = function(event)
      if holds_its_source(event.buf) then
        warn_if_not_installed()
      end
    end,
  })
  vim.api.nvim_create_autocmd({ "LspAttach", "LspDetach" }, {
    group = group,
    callback = function(event)
      local client = vim.lsp.get_client_by_id(event.data.client_id)
      if client and client.name == "apeqe" then
        vim.b[event.buf].apeqe_status = nil
        if event.event == "LspAttach" then
          attach(client, event.buf)
        end
      end
    end,
  })
  vim.lsp.enable("apeqe")
end

return M
