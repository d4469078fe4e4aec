if vim.fn.has("nvim-0.11") == 1 then
  require("apeqe").enable()
else
  vim.notify("apeqe needs Neovim 0.11 or later", vim.log.levels.WARN)
end
