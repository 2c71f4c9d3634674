package features

import (
	"encoding/json"
	"strings"
)

// abiSummary is what the features need of an ABI.
type abiSummary struct {
	functions, inputs, outputs, constant, payable, events int
	nameLengths, mostParameters                           int
	inputTypes, outputTypes                               map[string]bool
	hasFallback, hasConstructor                           bool
}

func abiFeatures() []Feature {
	type a = abiSummary
	return group(groupABI, func(s *subject) *a { return s.abi() }, []from[a]{
		count("NoOfFunctions", "Functions in the ABI, getters included.", func(a *a) int { return a.functions }),
		count("NoOfInputs", "Parameters of those functions.", func(a *a) int { return a.inputs }),
		count("NoOfOutputs", "Results of those functions.", func(a *a) int { return a.outputs }),
		count("NoOfConstantFunctions", "Functions that are view, pure or constant.", func(a *a) int { return a.constant }),
		count("NoPayableFunctions", "Functions that are payable.", func(a *a) int { return a.payable }),
		count("NoOfUniqueInputTypes", "Distinct types of parameter. Structs differ by their fields' types.", func(a *a) int { return len(a.inputTypes) }),
		count("NoOfUniqueOutputTypes", "Distinct types of result.", func(a *a) int { return len(a.outputTypes) }),
		count("NoOfEvent", "Events.", func(a *a) int { return a.events }),
		truth("FallbackExists", "Whether there is a fallback or a receive function.", func(a *a) bool { return a.hasFallback }),
		truth("ConstructorExists", "Whether there is a constructor.", func(a *a) bool { return a.hasConstructor }),
		measure("avg_FunctionLength", "Mean length of the functions' names. Like the other means, it is 0 with no function.",
			func(a *a) float64 { return ratio(a.nameLengths, a.functions) }),
		count("max_InputsOutputs", "The most parameters and results that one function has.", func(a *a) int { return a.mostParameters }),
		measure("avg_InputsOutputs", "Parameters and results for each function.", func(a *a) float64 { return ratio(a.inputs+a.outputs, a.functions) }),
		measure("avg_ConstantPerFunction", "The share of functions that are constant.", func(a *a) float64 { return ratio(a.constant, a.functions) }),
		measure("avg_PayablePerFunction", "The share of functions that are payable.", func(a *a) float64 { return ratio(a.payable, a.functions) }),
	})
}

// abiEntry is an element of the compiler's JSON. Constant and Payable gave way to StateMutability in 0.6.
type abiEntry struct {
	Type, Name, StateMutability string
	Constant, Payable           bool
	Inputs, Outputs             []abiParameter
}

type abiParameter struct {
	Type       string
	Components []abiParameter
}

// spelling returns the type as a signature has it.
func (p abiParameter) spelling() string {
	dimensions, isTuple := strings.CutPrefix(p.Type, "tuple")
	if !isTuple {
		return p.Type
	}
	fields := make([]string, len(p.Components))
	for index, field := range p.Components {
		fields[index] = field.spelling()
	}
	return "(" + strings.Join(fields, ",") + ")" + dimensions
}

func (s *subject) summariseABI() *abiSummary {
	var entries []abiEntry
	if len(s.ABI) > 0 && json.Unmarshal(s.ABI, &entries) != nil {
		s.problem("the recorded ABI was ignored: it is not an array of entries")
		entries = nil
	}
	if entries == nil {
		if entries = s.deriveABI(); entries == nil {
			return nil
		}
	}
	summary := &abiSummary{inputTypes: map[string]bool{}, outputTypes: map[string]bool{}}
	for _, entry := range entries {
		switch entry.Type {
		case "function", "": // early versions of the format let a function omit its type
			summary.addFunction(entry)
		case "event":
			summary.events++
		case "fallback", "receive":
			summary.hasFallback = true
		case "constructor":
			summary.hasConstructor = true
		}
	}
	return summary
}

func (a *abiSummary) addFunction(entry abiEntry) {
	a.functions++
	a.nameLengths += len(entry.Name)
	a.inputs += len(entry.Inputs)
	a.outputs += len(entry.Outputs)
	a.mostParameters = max(a.mostParameters, len(entry.Inputs)+len(entry.Outputs))
	if entry.Constant || entry.StateMutability == "view" || entry.StateMutability == "pure" {
		a.constant++
	}
	if entry.Payable || entry.StateMutability == "payable" {
		a.payable++
	}
	for _, input := range entry.Inputs {
		a.inputTypes[input.spelling()] = true
	}
	for _, output := range entry.Outputs {
		a.outputTypes[output.spelling()] = true
	}
}
