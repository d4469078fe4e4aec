;;; apeqe.el --- Check translations with apeqe, through Eglot  -*- lexical-binding: t -*-

;;; Commentary:

;; Load this from your init file.  It needs Emacs 29 or later.

;;; Code:

(require 'eglot)
(require 'nxml-mode)

(define-derived-mode apeqe-xml-mode nxml-mode "Bilingual XML"
  "Edit an XLIFF or TMX file, checked by apeqe."
  (eglot-ensure))

(define-derived-mode apeqe-text-mode text-mode "Bilingual"
  "Edit a PO, TSV, resource or subtitle file, checked by apeqe."
  (eglot-ensure))

(add-to-list 'auto-mode-alist
             '("\\.\\(t?xlf\\|xlf2\\|\\(sdl\\|mq?\\)?xliff\\|tmx\\)\\'" . apeqe-xml-mode))
(add-to-list 'auto-mode-alist '("\\.\\(po\\|tsv\\|arb\\|\\(xc\\)?strings\\|srt\\|vtt\\)\\'" . apeqe-text-mode))

(add-to-list 'eglot-server-programs
             '((apeqe-xml-mode apeqe-text-mode) . ("apeqe-lsp" "--stdio")))

(provide 'apeqe)
;;; apeqe.el ends here
