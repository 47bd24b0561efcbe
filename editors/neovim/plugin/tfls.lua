-- Neovim takes a new or comment-only .tf file for TinyFugue, and knows none of the others.
vim.filetype.add({
  extension = {
    tf = 'terraform',
    tofu = 'terraform',
    tftpl = 'terraform-template',
  },
  pattern = {
    ['.*%.tf%.j2'] = 'terraform',
  },
})
