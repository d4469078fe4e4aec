local apeqe = require("apeqe")

---@type vim.lsp.Config
return {
  cmd = { "apeqe-lsp", "--stdio" },
  filetypes = apeqe.FILETYPES,
  capabilities = { experimental = { apeqeStatus = true } },
  handlers = { ["apeqe/status"] = apeqe.on_status },
  -- There is no root, so one server, and one copy of the model, serves all buffers.
  root_dir = function(buffer, attach)
    if apeqe.may_be_bilingual(buffer) then
      attach(nil)
    end
  end,
}
