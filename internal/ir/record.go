package ir

// Record adds an operation at the present point. Where control cannot be, it returns one that belongs to nothing.
func (f *Flow) Record(kind OpKind, value *Value) *Op {
	op := f.ops.New()
	op.Kind, op.Value, op.Site, op.Assembly = kind, value, f.Site, f.Assembly
	if f.State != nil {
		op.Index, op.Block = int32(len(f.flow.ops)), f.Block
		f.flow.ops = append(f.flow.ops, op)
	}
	return op
}

// Require reverts unless cond holds. It returns the Fail, or nil if none is needed.
func (f *Flow) Require(cond *Value) *Op {
	if cond = f.Truth(cond); cond == f.True || f.State == nil {
		return nil
	}
	fail := f.Record(Fail, f.Not(cond))
	if cond == f.False {
		f.release(f.Leave())
	} else {
		f.Block = f.newBlock(f.Block, cond, fail)
		f.Block.Required = true
	}
	return fail
}

// Revert ends the present path in failure.
func (f *Flow) Revert() { f.Require(f.False) }

// Finish ends the whole call, successfully, with a Halt or a Destruct.
func (f *Flow) Finish(kind OpKind, value *Value) {
	if f.State != nil {
		f.Record(kind, value)
		f.halted = append(f.halted, f.Leave())
	}
}

// content returns what a place holds now. Places with different keys are taken to be different.
func (f *Flow) content(place *Value) *Value {
	if number, written := f.cellNumber[place]; written && f.State != nil {
		return f.orInitial(f.cell(number), place)
	}
	return f.orInitial(nil, place)
}

// Read records a read of storage, and returns what the place holds now.
func (f *Flow) Read(place *Value) *Value {
	if place.Op == Select {
		return f.Select(place.X, f.Read(place.Y), f.Read(place.Z))
	}
	op := f.Record(Read, f.content(place))
	op.Place = place
	return op.Value
}

// Write records a write to storage.
func (f *Flow) Write(place, value *Value) {
	if f.State == nil {
		return
	}
	if place.Op == Select {
		yes, no := f.Split(place.X)
		f.State = yes
		f.Write(place.Y, value)
		yes, f.State = f.State, no
		f.Write(place.Z, value)
		f.State = f.Join([]*State{yes, f.State}, true)
		return
	}
	op := f.Record(Write, value)
	op.Place, op.Old = place, f.content(place)
	number, known := f.cellNumber[place]
	if !known {
		number = len(f.places)
		f.places, f.cellNumber[place] = append(f.places, place), number
	}
	for len(f.cells) <= number {
		f.cells = append(f.cells, nil)
	}
	f.cells[number] = value
}

// Arithmetic is how numbers behave in one operation.
type Arithmetic struct {
	Bits            int
	Signed, Checked bool
}

// Compute records x op y and returns it. The value does not wrap at a narrow type's width; the record has that width.
func (f *Flow) Compute(op Opcode, x, y *Value, how Arithmetic) *Value {
	var result *Value
	switch {
	case op == Narrow && how.Signed:
		result = x
	case op == Narrow:
		result = f.Narrow(x, how.Bits)
	case how.Signed:
		result = f.SignedBinary(op, x, y)
	default:
		result = f.Binary(op, x, y)
	}
	record := f.Record(Compute, result)
	record.Opcode, record.X, record.Y = op, x, y
	record.Bits, record.Signed, record.Checked = uint16(how.Bits), how.Signed, how.Checked
	return result
}

// Invoke records a call. With mayFail, a failure sets the call's Success instead of reverting.
func (f *Flow) Invoke(call *Call, mayFail bool) *Op {
	if call.Ether == nil {
		call.Ether = f.False
	}
	call.inputs = f.List(call.Args...)
	for _, input := range [...]*Value{call.Data, call.Target} {
		if input != nil {
			call.inputs = f.intern(node{op: List, bits: 256, x: input, y: call.inputs})
		}
	}
	op := f.Record(Invoke, nil)
	if op.Call = call; mayFail {
		f.fresh++
		call.Success = f.intern(node{op: Success, bits: 1, aux: f.fresh, source: op})
	}
	if call.Kind != Static {
		f.calls++
	}
	return op
}

// Result adds a result, of some width, to a call and returns it.
func (f *Flow) Result(invoke *Op, bits int) *Value {
	call := invoke.Call
	result := f.intern(node{op: Result, bits: uint16(bits), aux: int32(len(call.Results)), x: call.inputs, source: invoke})
	call.Results = append(call.Results, result)
	return result
}

// Balance returns the ether that an account holds now.
func (f *Flow) Balance(account *Value) *Value {
	return f.intern(node{op: Balance, bits: 128, aux: f.calls, x: account})
}

// Peek returns what a place holds now, without recording a read. Compiled code loads a whole slot to read or write one part of it.
func (f *Flow) Peek(place *Value) *Value {
	if place.Op == Select {
		return f.Select(place.X, f.Peek(place.Y), f.Peek(place.Z))
	}
	return f.content(place)
}
