;;; driver.el --- Plays a scenario in Emacs  -*- lexical-binding: t; -*-

;; ../../testdata/README.md describes the steps.

(require 'cl-lib)
(require 'package)

;; Installed the way the manual says.
(setq package-archives nil)
(package-install-file (getenv "TFLS_TEST_PACKAGE"))
(tfls-setup)

;; Emacs has no YAML mode that works without a grammar, so this stands for the user's.
(define-derived-mode yaml-mode text-mode "YAML")
(add-to-list 'auto-mode-alist '("\\.yaml\\'" . yaml-mode))
(defvar-local driver-language nil)
(add-hook 'yaml-mode-hook (lambda () (setq driver-language "yaml")))
(add-hook 'js-json-mode-hook (lambda () (setq driver-language "json")))

(defconst driver-patience 120)
(setq eglot-sync-connect t
      eglot-connect-timeout driver-patience
      jsonrpc-default-request-timeout driver-patience
      eglot-confirm-server-edits nil
      make-backup-files nil)

(defun driver-await (condition)
  (let ((deadline (+ (float-time) driver-patience)))
    (while (not (funcall condition))
      (when (> (float-time) deadline)
        (error "Timed out; diagnostics: %S" (mapcar #'flymake-diagnostic-text (flymake-diagnostics))))
      ;; In batch mode the idle timers that do this never run.
      (when (eglot-managed-p)
        (eglot--signal-textDocument/didChange)
        (flymake-start))
      (accept-process-output nil 0.1))))

(defun driver-find (text)
  (goto-char (point-min))
  (let ((case-fold-search nil))
    (search-forward text)))

(defun driver-visit (file)
  (find-file (expand-file-name file command-line-default-directory))
  (run-hooks 'post-command-hook))

(defun step-open (file)
  (driver-visit file)
  (driver-await #'eglot-managed-p)
  (cl-check-type (eglot-current-server) tfls-server))

(defun step-ignores (file)
  (driver-visit file)
  (cl-assert (not (eglot-managed-p))))

(defun step-language (name)
  (cl-assert (equal driver-language name) t))

(defun step-problem (text)
  (driver-await (lambda ()
                  (seq-some (lambda (found) (string-search text (flymake-diagnostic-text found)))
                            (flymake-diagnostics)))))

(defun step-clean ()
  (driver-await (lambda ()
                  (seq-every-p (lambda (found) (eq (flymake-diagnostic-type found) 'eglot-note))
                               (flymake-diagnostics)))))

(defun step-schemas (text)
  (cl-assert (string-search text (tfls-show-schemas)) t))

(defun step-replace (old new)
  (driver-find old)
  (replace-match new t t))

(defun step-complete (after typed label)
  (driver-find after)
  (insert typed)
  (pcase-let* ((`(,start ,end ,table . ,properties) (eglot-completion-at-point))
               (offered (all-completions "" table))
               (choice (car (member label offered))))
    (unless choice
      (error "Not offered; got %S" offered))
    (delete-region start end)
    (insert choice)
    (funcall (plist-get properties :exit-function) choice 'finished)))

(defun step-rename (at name)
  (driver-find at)
  (goto-char (match-beginning 0))
  (eglot-rename name))

(defun step-fix (at title)
  (driver-find at)
  (goto-char (match-beginning 0))
  (driver-await (lambda () (flymake-diagnostics (point))))
  (let ((offered (eglot-code-actions (point) (1+ (point)))))
    (eglot-execute (eglot-current-server)
                   (or (seq-find (lambda (action) (string-search title (plist-get action :title))) offered)
                       (error "Not offered; got %S" offered)))))

(defun step-holds (file text)
  (save-some-buffers t)
  (with-temp-buffer
    (insert-file-contents (expand-file-name file command-line-default-directory))
    (cl-assert (string-search text (buffer-string)) t)))

(dolist (step (json-parse-string (getenv "TFLS_TEST_STEPS") :array-type 'list))
  (message "Step: %S" step)
  (apply (intern (concat "step-" (car step))) (cdr step)))

;;; driver.el ends here
