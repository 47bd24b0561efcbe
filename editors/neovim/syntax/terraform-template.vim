if exists('b:current_syntax')
  finish
endif

syntax include @terraformExpression syntax/terraform.vim
syntax region terraformTemplateTag matchgroup=Special start=/[$%]{\~\?/ end=/\~\?}/ contains=@terraformExpression
syntax match terraformTemplateEscape /\$\${\|%%{/
highlight default link terraformTemplateEscape SpecialChar

let b:current_syntax = 'terraform-template'
