;;; tfls.el --- Typed Terraform, OpenTofu and Pulumi YAML through Eglot  -*- lexical-binding: t; -*-

;; Version: 0.1.0
;; Package-Requires: ((emacs "29.1"))
;; Keywords: languages, tools
;; SPDX-License-Identifier: MIT

;;; Commentary:

;; Put the tfls program on `exec-path' and this in your init file:
;;
;;   (tfls-setup)
;;
;; Eglot then starts tfls in every file that tfls reads.  Terraform files use
;; your Terraform mode, or `tfls-mode' if you have none.
;;
;; Eglot picks one server for each major mode.  So that it picks tfls for
;; main.tf.json but not for package.json, the JSON, YAML and Nickel files that
;; tfls reads get modes of their own, which run your usual mode and its hooks.

;;; Code:

(require 'eglot)

(defgroup tfls nil
  "The tfls language server."
  :group 'eglot)

(defcustom tfls-program "tfls"
  "The name or path of the tfls program."
  :type 'string
  :risky t)

(defcustom tfls-start-automatically t
  "Whether visiting a file starts tfls.  If nil, start it with \\[eglot]."
  :type 'boolean)

(defcustom tfls-sync-automatically nil
  "Whether tfls runs a project's installed providers, unasked, for their schemas.
It replaces `:syncSchemas' in `eglot-workspace-configuration', which a
project can set without asking you."
  :type 'boolean
  :risky t)

(defcustom tfls-serve-pulumi t
  "Whether tfls, not your YAML or JSON server, serves Pulumi YAML programs."
  :type 'boolean)

(defcustom tfls-serve-nickel (not (executable-find "nls"))
  "Whether tfls serves the Nickel files beside a .tf.json file.
It is off if Nickel's own server is installed, which tfls would displace."
  :type 'boolean)

(defcustom tfls-indent-offset 2
  "Columns for each level of nesting in `tfls-mode'."
  :type 'natnum
  :safe #'natnump)

;;;; The fallback mode

(defvar tfls-mode-syntax-table
  (let ((table (make-syntax-table prog-mode-syntax-table)))
    (modify-syntax-entry ?# "< b" table)
    (modify-syntax-entry ?/ ". 124b" table)
    (modify-syntax-entry ?* ". 23" table)
    (modify-syntax-entry ?\n "> b" table)
    (dolist (operator (string-to-list "$%&+<=>|"))
      (modify-syntax-entry operator "." table))
    table))

(defconst tfls--interpolation "\\(?:^\\|[^$%]\\)\\([$%]{[^}\n]*}\\)")

(defconst tfls--font-lock-keywords
  `(("^[ \t]*\\([[:alpha:]_][[:alnum:]_-]*\\)[ \t]*=[^=>]" 1 'font-lock-variable-name-face)
    ("^[ \t]*\\([[:alpha:]_][[:alnum:]_-]*\\)[ \t]*[\"{]" 1 'font-lock-keyword-face)
    (,(regexp-opt '("for" "in" "if") 'symbols) . 'font-lock-keyword-face)
    (,(regexp-opt '("true" "false" "null") 'symbols) . 'font-lock-constant-face)
    ("\\_<\\([[:alpha:]][[:alnum:]_]*\\)(" 1 'font-lock-function-call-face)
    (,tfls--interpolation 1 (and (nth 3 (syntax-ppss)) 'font-lock-variable-use-face) prepend)))

(defun tfls--propertize (start end)
  "Mark the heredocs between START and END as strings."
  (goto-char start)
  (while (progn (tfls--close-heredoc end)
                (and (< (point) end)
                     (re-search-forward "<<-?[[:alpha:]_][[:alnum:]_-]*$" end t)))
    (let ((opener (match-beginning 0)))
      (unless (nth 8 (save-excursion (syntax-ppss opener)))
        (put-text-property opener (1+ opener) 'syntax-table (string-to-syntax "|"))))))

(defun tfls--close-heredoc (end)
  "If point is in a heredoc, mark its last character and go there, or to END."
  (let ((state (syntax-ppss)))
    (when (eq (nth 3 state) t)
      (let ((marker (save-excursion
                      (goto-char (nth 8 state))
                      (skip-chars-forward "<-")
                      (buffer-substring (point) (line-end-position))))
            (case-fold-search nil))
        (when (re-search-forward (concat "^[ \t]*" (regexp-quote marker) "$") end 'move)
          (put-text-property (1- (point)) (point) 'syntax-table (string-to-syntax "|")))))))

(defun tfls--indent-line ()
  "Indent the line one level deeper than the line of its opening bracket."
  (let ((state (save-excursion (syntax-ppss (line-beginning-position)))))
    (if (nth 8 state)
        'noindent
      (let ((column (save-excursion
                      (back-to-indentation)
                      (let ((closes (looking-at-p "\\s)")))
                        (if (not (nth 1 state))
                            0
                          (goto-char (nth 1 state))
                          (+ (current-indentation) (if closes 0 tfls-indent-offset)))))))
        (if (> (current-column) (current-indentation))
            (save-excursion (indent-line-to column))
          (indent-line-to column))))))

;;;###autoload
(define-derived-mode tfls-mode prog-mode "Terraform"
  "A plain mode for Terraform, used when no other is installed."
  (setq-local comment-start "# "
              comment-start-skip "\\(?:#+\\|//+\\|/\\*+\\)[ \t]*"
              font-lock-defaults '(tfls--font-lock-keywords)
              syntax-propertize-function #'tfls--propertize
              indent-line-function #'tfls--indent-line
              indent-tabs-mode nil
              electric-indent-chars (append "}])" electric-indent-chars)))

(define-derived-mode tfls-template-mode nil "Terraform template"
  "A mode for the files that Terraform's templatefile function reads."
  (setq-local font-lock-defaults
              `(((,tfls--interpolation 1 'font-lock-variable-name-face)) t)))

;;;; Other languages' files

(defun tfls--run-usual-mode (name fallback)
  "Run the mode that Emacs uses for a file called NAME, or else FALLBACK."
  (let ((mode (or (assoc-default name auto-mode-alist #'string-match-p) fallback)))
    (funcall (alist-get mode major-mode-remap-alist mode))))

;; The parents are plain functions: were the modes derived from the usual ones,
;; Eglot would hand their buffers to a running JSON, YAML or Nickel server.
(defun tfls--json-base () "Run the usual JSON mode." (tfls--run-usual-mode "a.json" #'js-json-mode))
(defun tfls--yaml-base () "Run the usual YAML mode." (tfls--run-usual-mode "a.yaml" #'conf-colon-mode))
(defun tfls--nickel-base () "Run the usual Nickel mode." (tfls--run-usual-mode "a.ncl" #'prog-mode))

(define-derived-mode tfls-json-mode tfls--json-base "JSON/tfls"
  "Your JSON mode, served by tfls."
  :syntax-table nil :abbrev-table nil)

(define-derived-mode tfls-yaml-mode tfls--yaml-base "YAML/tfls"
  "Your YAML mode, served by tfls."
  :syntax-table nil :abbrev-table nil)

(define-derived-mode tfls-nickel-mode tfls--nickel-base "Nickel/tfls"
  "Your Nickel mode, served by tfls."
  :syntax-table nil :abbrev-table nil)

;;;; Choosing a mode

(defconst tfls--terraform-modes '(terraform-ts-mode terraform-mode tfls-mode)
  "The modes for Terraform's native syntax, best first.")

(defconst tfls--languages
  (append (mapcar (lambda (mode) (list mode :language-id "terraform")) tfls--terraform-modes)
          '((tfls-template-mode :language-id "terraform-template")
            (tfls-json-mode :language-id "json")
            (tfls-yaml-mode :language-id "yaml")
            (tfls-nickel-mode :language-id "nickel"))))

(defun tfls--pulumi-program-p ()
  "Whether the current folder has a Pulumi project with the YAML runtime."
  (when-let* ((project (seq-find #'file-readable-p '("Pulumi.yaml" "Pulumi.yml"))))
    (with-temp-buffer
      (insert-file-contents project)
      (re-search-forward "\\(?:^runtime\\|[ \t{]name\\):[ \t]*[\"']?yaml\\b" nil t))))

(defun tfls--reads-file-p ()
  "Ask tfls whether it reads the visited file."
  (and (executable-find tfls-program t)
       (eql 0 (process-file tfls-program nil nil nil "reads" (file-local-name buffer-file-name)))))

(defun tfls--mode-for-file ()
  "Return the mode for the visited file, or nil if tfls does not read it."
  (pcase (file-name-nondirectory (or buffer-file-name ""))
    ((or (rx "." (or "tf" "tofu" "tfvars" "tf.j2") eos)
         (rx "." (or "tftest" "tofutest" "tfmock" "tfcomponent" "tfstack" "tfdeploy" "tfquery") ".hcl" eos)
         (rx bos "terragrunt" (? (or ".stack" ".values")) ".hcl" eos)
         ;; A file such as env.hcl is Terragrunt's if a unit includes or reads it.
         (and (rx bos (+ (not ".")) ".hcl" eos) (guard (tfls--reads-file-p))))
     (seq-find #'fboundp tfls--terraform-modes))
    ((rx ".tftpl" eos) 'tfls-template-mode)
    ((or "terragrunt.hcl.json"
         (rx "." (or "tf" "tofu" "tfvars" "tftest" "tofutest" "tfmock" "tfcomponent" "tfstack" "tfdeploy" "tfquery")
             ".json" eos))
     'tfls-json-mode)
    ((and (rx bos (or "Main.json" "Main.yaml" (seq "Pulumi." (? (+ nonl) ".") (or "yaml" "yml"))) eos) name)
     (and tfls-serve-pulumi
          (tfls--pulumi-program-p)
          (if (equal name "Main.json") 'tfls-json-mode 'tfls-yaml-mode)))
    ((rx ".ncl" eos)
     (and tfls-serve-nickel (file-expand-wildcards "*.tf.json") 'tfls-nickel-mode))))

(defun tfls--set-mode ()
  "Run the mode for the visited file."
  (funcall (tfls--mode-for-file)))

;;;; The server

(defclass tfls-server (eglot-lsp-server) ()
  :documentation "A running tfls.")

(defun tfls--contact (&optional _interactive _project)
  "Return the entry of `eglot-server-programs' that runs tfls."
  (list 'tfls-server tfls-program "serve"))

(defun tfls--with-sync-policy (settings)
  "Return the plist SETTINGS with the user's choice as its sync setting."
  (append (list :syncSchemas (if tfls-sync-automatically "always" "never"))
          (cl-loop for (key value) on (and (plistp settings) settings) by #'cddr
                   when (memq key '(:flavor :strict :schemas :dialect :inlayHints :diagnostics))
                   append (list key value))))

(cl-defmethod eglot-handle-request :around
  ((_server tfls-server) (_method (eql workspace/configuration)) &key &allow-other-keys)
  "Answer with the project's settings and the user's sync policy."
  (vconcat (mapcar #'tfls--with-sync-policy (cl-call-next-method))))

(cl-defmethod jsonrpc-connection-send :around ((server tfls-server) &rest message)
  "Send MESSAGE to SERVER, with the user's sync policy in any settings."
  (when (eq (plist-get message :method) :workspace/didChangeConfiguration)
    (let* ((settings (plist-get (plist-get message :params) :settings))
           (own (tfls--with-sync-policy (and (listp settings) (plist-get settings :tfls)))))
      (setq message (plist-put (copy-sequence message) :params `(:settings (:tfls ,own))))))
  (apply #'cl-call-next-method server message))

(cl-defmethod eglot-handle-notification
  ((_server tfls-server) (_method (eql tfls/schemasChanged)) &key &allow-other-keys)
  "Do nothing: `tfls-show-schemas' asks afresh each time.")

(defun tfls--current-server ()
  "Return the tfls that serves this buffer."
  (let ((server (eglot-current-server)))
    (unless (cl-typep server 'tfls-server)
      (user-error "No tfls serves this buffer; start it with M-x eglot"))
    server))

(defun tfls--uri ()
  "Return the URI of the visited file."
  ;; Emacs 30 made the function public.
  (funcall (seq-find #'fboundp '(eglot-path-to-uri eglot--path-to-uri)) buffer-file-name))

(defun tfls-show-schemas ()
  "Show which provider schemas tfls uses for this file's module."
  (interactive)
  (let ((schemas (plist-get (jsonrpc-request (tfls--current-server) :tfls/schemas
                                             `(:textDocument (:uri ,(tfls--uri))))
                            :providers)))
    (message "%s" (if (seq-empty-p schemas)
                      "This module uses no provider"
                    (mapconcat (lambda (schema)
                                 (format "%s: %s" (plist-get schema :name) (plist-get schema :reason)))
                               schemas "\n")))))

(defun tfls--execute (command)
  "Have the server run COMMAND for this file's module."
  (jsonrpc-async-request
   (tfls--current-server) :workspace/executeCommand
   `(:command ,command :arguments [,(tfls--uri)])
   :error-fn (lambda (failure) (message "tfls: %s" (plist-get failure :message)))))

(defun tfls-sync-schemas ()
  "Run the providers installed for this file's module and cache their schemas."
  (interactive)
  (tfls--execute "tfls.syncSchemas"))

(defun tfls-get ()
  "Download the remote modules and providers that this file's roots need.
This runs the providers, for their schemas."
  (interactive)
  (tfls--execute "tfls.get"))

(defun tfls--start ()
  "Start tfls for this buffer, or say why it cannot start."
  (when (and tfls-start-automatically buffer-file-name)
    (if (executable-find tfls-program t)
        (eglot-ensure)
      (message "Cannot find %s: put it on `exec-path', or set `tfls-program'" tfls-program))))

;;;###autoload
(defun tfls-setup ()
  "Make Eglot use tfls for every file that tfls reads."
  (interactive)
  (add-to-list 'eglot-server-programs (cons tfls--languages #'tfls--contact))
  ;; Unlike an entry of `auto-mode-alist', this is not overtaken by modes that load later.
  (add-to-list 'magic-mode-alist '(tfls--mode-for-file . tfls--set-mode))
  (dolist (language tfls--languages)
    (add-hook (intern (format "%s-hook" (car language))) #'tfls--start)))

(provide 'tfls)
;;; tfls.el ends here
