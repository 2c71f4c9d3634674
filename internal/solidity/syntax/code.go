package syntax

import "github.com/assay-scan/assay/internal/source"

// ExprKind says which fields of an Expr are set.
type ExprKind uint8

// The kinds of expression. Type names are expressions too, because a statement's
// first words do not tell which of the two they are.
const (
	BadExpr        ExprKind = iota
	IdentExpr               // Text
	NumberExpr              // Text, with X the unit, if any
	StringExpr              // Text, with its quotes and any continuation
	BoolExpr                // Text
	UnaryExpr               // Op X
	PostfixExpr             // X Op
	BinaryExpr              // X Op Y
	AssignExpr              // X Op Y
	CondExpr                // X ? Args[0] : Args[1]
	CallExpr                // X(Args)
	OptionsExpr             // X{Args}
	NamedExpr               // Text: X, in the Args of a call or of options
	MemberExpr              // X.Text
	IndexExpr               // X[Y]; Y is nil in a dynamic array's type
	SliceExpr               // X[Args[0]:Args[1]]; either may be nil
	TupleExpr               // (Args); a gap is nil
	ArrayExpr               // [Args]
	NewExpr                 // new X
	ElementaryType          // Text
	MappingType             // mapping(X => Y)
	FunctionType            // function(X.Args) returns (Y.Args); Text is "external" or empty
	YulIdent                // Text, which may have dots
	YulCall                 // Text(Args)
)

// Expr is an expression or a type name.
type Expr struct {
	source.Span
	Kind ExprKind
	Op   Token
	ID   int32 // unique in the file
	Text string
	X, Y *Expr
	Args []*Expr
}

// Unparen strips redundant parentheses.
func (e *Expr) Unparen() *Expr {
	for e.Kind == TupleExpr && len(e.Args) == 1 && e.Args[0] != nil {
		e = e.Args[0]
	}
	return e
}

// Walk calls visit on e and all that it contains, parents first.
func (e *Expr) Walk(visit func(*Expr)) {
	if e == nil {
		return
	}
	visit(e)
	e.X.Walk(visit)
	e.Y.Walk(visit)
	for _, arg := range e.Args {
		arg.Walk(visit)
	}
}

// StmtKind says which fields of a Stmt are set.
type StmtKind uint8

// The kinds of statement. Inline assembly shares those that mean the same.
const (
	BlockStmt       StmtKind = iota // { List }
	UncheckedStmt                   // unchecked { List }
	AssemblyStmt                    // assembly { List }
	ExprStmt                        // X;
	DeclStmt                        // Vars = X; a gap in Vars is nil
	IfStmt                          // if (X) Body else Else
	LoopStmt                        // for (List; X; Else) Body, and while
	DoStmt                          // do Body while (X)
	ReturnStmt                      // return X, and Yul's leave
	BreakStmt                       //
	ContinueStmt                    //
	RevertStmt                      // revert X, and throw
	EmitStmt                        // emit X
	PlaceholderStmt                 // _
	TryStmt                         // try X List, each a ClauseStmt and the first for success
	SwitchStmt                      // switch X List, each a ClauseStmt
	ClauseStmt                      // (Vars) Body of a try, or case X Body of a switch
	YulFunctionStmt                 // Func
)

// Stmt is a statement.
type Stmt struct {
	source.Span
	Kind       StmtKind
	X          *Expr
	Body, Else *Stmt
	List       []*Stmt
	Vars       []*Variable
	Func       *Function
}

// Walk calls visit on s and all the statements that it contains, parents first.
func (s *Stmt) Walk(visit func(*Stmt)) {
	if s == nil {
		return
	}
	visit(s)
	for _, child := range s.List {
		child.Walk(visit)
	}
	s.Body.Walk(visit)
	s.Else.Walk(visit)
	if s.Func != nil {
		s.Func.Body.Walk(visit)
	}
}
