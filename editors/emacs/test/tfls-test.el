;;; tfls-test.el --- Tests that need no server  -*- lexical-binding: t; -*-

(require 'ert)
(require 'ert-x)
(require 'tfls)

(ert-deftest tfls-indents-blocks-and-leaves-heredocs ()
  (with-temp-buffer
    (insert "a \"{\" {\nb = f([ # {\n1,\n])\nc = <<-EOT\n     \" {\n EOT\nd = 1\n    }\n")
    (tfls-mode)
    (indent-region (point-min) (point-max))
    (should (equal (buffer-string)
                   "a \"{\" {\n  b = f([ # {\n    1,\n  ])\n  c = <<-EOT\n     \" {\n EOT\n  d = 1\n}\n"))))

(ert-deftest tfls-prefers-an-installed-terraform-mode ()
  (let ((buffer-file-name "/main.tf"))
    (should (eq (tfls--mode-for-file) 'tfls-mode))
    (cl-letf (((symbol-function 'terraform-mode) #'prog-mode))
      (should (eq (tfls--mode-for-file) 'terraform-mode)))))

(ert-deftest tfls-leaves-other-pulumi-runtimes-alone ()
  (ert-with-temp-directory default-directory
    (let ((buffer-file-name (expand-file-name "Pulumi.yaml")))
      (pcase-dolist (`(,text ,mode) '(("runtime: nodejs\n" nil)
                                      ("runtime: yaml\n" tfls-yaml-mode)
                                      ("runtime: {name: yaml}\n" tfls-yaml-mode)
                                      ("runtime:\n  name: yaml\n" tfls-yaml-mode)))
        (write-region text nil buffer-file-name)
        (should (eq (tfls--mode-for-file) mode))))))

(ert-deftest tfls-keeps-its-files-from-a-json-server ()
  (with-temp-buffer
    (tfls-json-mode)
    (should-not (derived-mode-p 'js-json-mode))))

(ert-deftest tfls-takes-no-sync-policy-from-a-project ()
  (should (equal (tfls--with-sync-policy '(:strict t :syncSchemas "always"))
                 '(:syncSchemas "never" :strict t))))

;;; tfls-test.el ends here
