package sema

// DeclaredIn returns the file that declares a struct, an enum or a value type.
func (t *Type) DeclaredIn() *Unit { return t.declared.unit }
