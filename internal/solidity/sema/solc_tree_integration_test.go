//go:build integration

package sema_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/assay-scan/assay/internal/solidity/sema"
	"github.com/assay-scan/assay/internal/solidity/syntax"
	"github.com/assay-scan/assay/internal/source"
)

// node is a node of solc's tree.
type node map[string]any

func (n node) text(key string) string { text, _ := n[key].(string); return text }
func (n node) child(key string) node  { child, _ := n[key].(map[string]any); return child }
func (n node) list(key string) []any  { list, _ := n[key].([]any); return list }
func (n node) kind() string           { return n.text("nodeType") }

func (n node) span() source.Span {
	parts := strings.Split(n.text("src"), ":")
	start, _ := strconv.Atoi(parts[0])
	length, _ := strconv.Atoi(parts[1])
	return source.Span{Start: int32(start), End: int32(start + length)}
}

func eachNode(value any, visit func(node)) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			eachNode(item, visit)
		}
	case map[string]any:
		if node(value).kind() != "" {
			visit(value)
		}
		for key, item := range value {
			// We keep no node for a called Yul name, an imported name or an override's list.
			if key != "functionName" && key != "symbolAliases" && key != "overrides" {
				eachNode(item, visit)
			}
		}
	}
}

// declared is one of solc's declarations, with its file.
type declared struct {
	node
	path string
}

// comparison holds one program's units against solc's output.
type comparison struct {
	t            *testing.T
	counts       map[string]int
	output       solcOutput
	declarations map[any]declared // by id
	unit         *sema.Unit
}

func newComparison(t *testing.T, counts map[string]int, output solcOutput) *comparison {
	c := &comparison{t: t, counts: counts, output: output, declarations: map[any]declared{}}
	for path, file := range output.Sources {
		eachNode(map[string]any(file.AST), func(n node) { c.declarations[n["id"]] = declared{n, path} })
	}
	return c
}

func (c *comparison) same(what string, at source.Span, ours, theirs any) {
	if c.counts[what]++; ours != theirs {
		line, _ := c.unit.Source.Position(at.Start)
		c.t.Errorf("%s:%d: %s: %.60q: we have %v, solc has %v", c.unit.Source.Path, line, what, c.unit.Source.Slice(at), ours, theirs)
	}
}

func (c *comparison) program(units []*sema.Unit) {
	for _, c.unit = range units {
		c.counts["files"]++
		if list := complaints(resolve(c.unit)); list != nil {
			c.t.Errorf("%s: %v", c.unit.Source.Path, list)
		}
		c.tree()
		for _, contract := range c.unit.Contracts {
			c.contract(contract)
		}
	}
}

var expressionKinds = map[syntax.ExprKind]string{
	syntax.IdentExpr: "Identifier", syntax.NumberExpr: "Literal", syntax.StringExpr: "Literal", syntax.BoolExpr: "Literal",
	syntax.UnaryExpr: "UnaryOperation", syntax.PostfixExpr: "UnaryOperation", syntax.BinaryExpr: "BinaryOperation",
	syntax.AssignExpr: "Assignment", syntax.CondExpr: "Conditional", syntax.CallExpr: "FunctionCall",
	syntax.OptionsExpr: "FunctionCallOptions", syntax.MemberExpr: "MemberAccess", syntax.IndexExpr: "IndexAccess",
	syntax.SliceExpr: "IndexRangeAccess", syntax.TupleExpr: "TupleExpression", syntax.ArrayExpr: "TupleExpression",
	syntax.NewExpr: "NewExpression", syntax.ElementaryType: "ElementaryTypeNameExpression",
}

var yulKinds = map[syntax.ExprKind]string{
	syntax.YulIdent: "YulIdentifier", syntax.YulCall: "YulFunctionCall", syntax.AssignExpr: "YulAssignment",
	syntax.NumberExpr: "YulLiteral", syntax.StringExpr: "YulLiteral", syntax.BoolExpr: "YulLiteral",
}

// statementKinds gives our kind for each of solc's.
var statementKinds = map[string]syntax.StmtKind{
	"Block": syntax.BlockStmt, "UncheckedBlock": syntax.UncheckedStmt, "InlineAssembly": syntax.AssemblyStmt,
	"ExpressionStatement": syntax.ExprStmt, "VariableDeclarationStatement": syntax.DeclStmt, "IfStatement": syntax.IfStmt,
	"ForStatement": syntax.LoopStmt, "WhileStatement": syntax.LoopStmt, "DoWhileStatement": syntax.DoStmt,
	"Return": syntax.ReturnStmt, "Break": syntax.BreakStmt, "Continue": syntax.ContinueStmt, "Throw": syntax.RevertStmt,
	"RevertStatement": syntax.RevertStmt, "EmitStatement": syntax.EmitStmt, "PlaceholderStatement": syntax.PlaceholderStmt,
	"TryStatement": syntax.TryStmt,
}

type shape struct {
	kind string
	source.Span
}

// ours indexes a file's tree as solc would name its parts.
type ours struct {
	expressions map[shape]*syntax.Expr
	paths       map[source.Span]*syntax.Expr
	statements  map[[2]int32]bool // kind and start, since solc's ends differ by version over the semicolon
	variables   map[int32]*syntax.Variable
}

func indexTree(tree *syntax.File, withYul bool) ours {
	index := ours{map[shape]*syntax.Expr{}, map[source.Span]*syntax.Expr{}, map[[2]int32]bool{}, map[int32]*syntax.Variable{}}
	walk{
		statement: func(s *syntax.Stmt) {
			if s.Kind != syntax.ClauseStmt {
				index.statements[[2]int32{int32(s.Kind), s.Start}] = true
			}
		},
		variable: func(v *syntax.Variable) { index.variables[v.End] = v },
		expression: func(e *syntax.Expr, yul, name bool) {
			switch {
			case name, yul && e.Kind == syntax.YulIdent && !withYul:
				index.paths[e.Span] = e
			case yul && withYul && yulKinds[e.Kind] != "":
				index.paths[e.Span], index.expressions[shape{yulKinds[e.Kind], e.Span}] = e, e
			case !yul && e.Kind != syntax.NamedExpr:
				index.expressions[shape{expressionKinds[e.Kind], e.Span}] = e
			}
		},
	}.file(tree)
	return index
}

// tree matches each of solc's nodes with one of ours, and then requires that none of ours is left over.
func (c *comparison) tree() {
	root, withYul, isExpression := map[string]any(c.output.Sources[c.unit.Source.Path].AST), false, map[string]bool{}
	eachNode(root, func(n node) { withYul = withYul || n.kind() == "YulBlock" }) // solc gives these from 0.6
	for _, kinds := range []map[syntax.ExprKind]string{expressionKinds, yulKinds} {
		for _, kind := range kinds {
			isExpression[kind] = true
		}
	}
	index := indexTree(c.unit.File.Tree, withYul)
	eachNode(root, func(n node) {
		kind, span := n.kind(), n.span()
		if kind == "ElementaryTypeNameExpression" && strings.HasPrefix(c.unit.Source.Slice(span), "payable") {
			span.End = span.Start + int32(len("payable")) // solc takes in the parenthesis that follows
		}
		if statement, ok := statementKinds[kind]; ok {
			key := [2]int32{int32(statement), span.Start}
			c.same("statements", span, index.statements[key], true)
			delete(index.statements, key)
		}
		switch path := index.paths[span]; {
		case path != nil && (kind == "UserDefinedTypeName" || kind == "IdentifierPath" || kind == "Identifier"):
			c.reference(path, n["referencedDeclaration"])
		case isExpression[kind]:
			e := index.expressions[shape{kind, span}]
			delete(index.expressions, shape{kind, span})
			if c.same("expressions", span, e != nil, true); e != nil && !strings.HasPrefix(kind, "Yul") {
				c.expression(e, n)
			}
		case kind == "InlineAssembly":
			c.assemblyReferences(n, index)
		case kind == "VariableDeclaration" && index.variables[span.End] != nil:
			c.sameType(span, c.unit.Variable(index.variables[span.End]).Type, n)
		}
	})
	for left := range index.expressions {
		c.same("expressions", left.Span, left.kind, "none")
	}
	for left := range index.statements {
		c.same("statements", source.Span{Start: left[1], End: left[1] + 1}, left[0], "none")
	}
}

func (c *comparison) assemblyReferences(assembly node, index ours) {
	for _, item := range assembly.list("externalReferences") {
		reference := node(item.(map[string]any))
		if reference["src"] == nil { // before 0.6 each is wrapped in its name
			for name := range reference {
				reference = reference.child(name)
			}
		}
		e := index.paths[reference.span()]
		if c.same("expressions", reference.span(), e != nil, true); e != nil {
			c.reference(e, reference["declaration"])
		}
	}
}

func (c *comparison) expression(e *syntax.Expr, n node) {
	switch e.Kind {
	case syntax.IdentExpr, syntax.MemberExpr:
		// Before 0.8.2 or so solc leaves out what an enum's value refers to.
		if info := c.unit.Info(e); n["referencedDeclaration"] != nil || info.Type.Kind != sema.Enum {
			c.reference(e, n["referencedDeclaration"])
		}
	case syntax.UnaryExpr, syntax.BinaryExpr:
		if n["function"] != nil || c.unit.Info(e).Ref != nil {
			c.reference(e, n["function"])
		}
	case syntax.StringExpr:
		c.same("strings", e.Span, fmt.Sprintf("%x", e.Bytes()), n.text("hexValue"))
	}
	c.sameType(e.Span, c.unit.Info(e).Type, n)
}

func (c *comparison) reference(e *syntax.Expr, id any) {
	ref := c.unit.Info(e).Ref
	theirs, isDeclared := c.declarations[id]
	file, name := declarationOf(ref)
	ourPlace, theirPlace := fmt.Sprintf("%T", ref), "*sema.Builtin"
	if theirs.kind() == "ImportDirective" {
		theirPlace = "*sema.Unit"
	} else if isDeclared && id != nil {
		theirPlace = fmt.Sprint(theirs.path, " ", theirs.text("name"), " ", theirs.span())
	}
	if file != nil {
		ourPlace = fmt.Sprint(file.Path, " ", name.Text, " ", name.Span)
		if file.Path == theirs.path && name.Text == theirs.text("name") && theirs.span().Contains(name.Span) {
			ourPlace = theirPlace
		}
	}
	c.same("references", e.Span, ourPlace, theirPlace)
}

var (
	decorations = regexp.MustCompile(` (storage ref|storage pointer|memory|calldata|slice|payable)\b|\b(struct|enum|contract|library) `)
	namespaces  = regexp.MustCompile(`^(msg|block|tx|abi|module .*|(type\()?contract super .*)$`)
	// Inside another type, these are spelled with details that we do not keep.
	incomparable = regexp.MustCompile(`.(function \(|literal_string)|omitted|inaccessible|fixed\d|\[\d{19}`)
)

func (c *comparison) sameType(at source.Span, t *sema.Type, n node) {
	theirs := n.child("typeDescriptions").text("typeString")
	switch {
	case theirs == "":
		return
	case strings.HasPrefix(theirs, "function ") && (t.Kind == sema.FunctionType || t.Kind != sema.Array), strings.HasPrefix(theirs, "modifier "):
		theirs = "function"
	case theirs == "error":
		theirs = "tuple()"
	case strings.HasPrefix(theirs, "literal_string"):
		theirs = "literal"
	case strings.HasPrefix(theirs, "function "), incomparable.MatchString(theirs):
		return
	case namespaces.MatchString(theirs):
		theirs = "namespace"
	default:
		theirs = strings.NewReplacer("int_const", "const", "rational_const", "const", " / ", "/").Replace(decorations.ReplaceAllString(theirs, ""))
	}
	c.same("types", at, spell(t), theirs)
}
