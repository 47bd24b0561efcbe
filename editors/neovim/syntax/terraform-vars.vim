" Neovim detects this file type but ships no highlighting for it.
runtime! syntax/terraform.vim
