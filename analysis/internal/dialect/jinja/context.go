package jinja

import (
	"strings"

	"tfls/analysis/internal/parse/lexical"
)

// context is the kind of Terraform text in which a tag prints.
type context uint8

const (
	inCode context = iota
	inQuotes
	inHeredoc
	inLineComment
	inBlockComment
)

// contextScanner follows the context through a text as it grows.
type contextScanner struct {
	at    int
	stack []frame
}

type frame struct {
	context context
	start   int    // of its content; in a heredoc, of the current line
	marker  string // that ends a heredoc
}

// atEnd returns the frame at the end of text, which must extend that of the last call.
func (s *contextScanner) atEnd(text string) frame {
	for s.at < len(text) {
		s.step(text)
	}
	return s.top()
}

func (s *contextScanner) top() frame {
	if len(s.stack) == 0 {
		return frame{}
	}
	return s.stack[len(s.stack)-1]
}

func (s *contextScanner) enter(context context, width int) {
	s.at += width
	s.stack = append(s.stack, frame{context: context, start: s.at})
}

func (s *contextScanner) leave(width int) {
	s.at += width
	s.stack = s.stack[:max(len(s.stack)-1, 0)]
}

func (s *contextScanner) step(text string) {
	rest := text[s.at:]
	switch top := s.top(); {
	case top.context == inCode:
		s.stepCode(text)
	case top.context == inBlockComment && strings.HasPrefix(rest, "*/"):
		s.leave(2)
	case rest[0] == '\n' && top.context == inHeredoc && strings.TrimSpace(text[top.start:s.at]) != top.marker:
		s.at++
		s.stack[len(s.stack)-1].start = s.at
	case rest[0] == '\n' && top.context != inBlockComment, rest[0] == '"' && top.context == inQuotes:
		s.leave(1)
	case top.context >= inLineComment:
		s.at++
	case rest[0] == '\\' && top.context == inQuotes:
		s.at += 2
	case strings.HasPrefix(rest, "$${"), strings.HasPrefix(rest, "%%{"):
		s.at += 3
	case strings.HasPrefix(rest, "${"), strings.HasPrefix(rest, "%{"):
		s.enter(inCode, 2)
	default:
		s.at++
	}
}

func (s *contextScanner) stepCode(text string) {
	rest := text[s.at:]
	switch marker, next := lexical.HeredocOpening(text, s.at); {
	case marker != "":
		s.at = next
		s.stack = append(s.stack, frame{inHeredoc, next, marker})
	case rest[0] == '"':
		s.enter(inQuotes, 1)
	case rest[0] == '#', strings.HasPrefix(rest, "//"):
		s.enter(inLineComment, 1)
	case strings.HasPrefix(rest, "/*"):
		s.enter(inBlockComment, 2)
	case rest[0] == '{':
		s.enter(inCode, 1)
	case rest[0] == '}':
		s.leave(1)
	default:
		s.at++
	}
}
