// Package vuln holds the rules that find vulnerabilities, one to a file.
package vuln

import (
	"slices"

	"github.com/assay-scan/assay/internal/rules"
)

// All lists the rules.
var All = slices.Concat(accessRules, arithmeticRules, stateRules, declarationRules, callRules)

var accessRules = []*rules.Rule{
	arbitraryCall, arbitraryStorageWrite, arbitraryTransferFrom, ineffectiveCheck, openAuthority, openBurn, openDelegatecall,
	openInitializer, openMint, openSelfdestruct, openSetter, openWithdrawal, signatureReplay, txOrigin, uncheckedEcrecover,
}

var arithmeticRules = []*rules.Rule{
	divideBeforeMultiply, integerOverflow, reversedAssignment, swappedShift, tautology, truncatingCast, xorForPower,
}

var stateRules = []*rules.Rule{
	assemblyReturn, danglingPointer, lostWrite, packedHashCollision, proxyStorageCollision, shadowedState, undeletedMapping, uninitializedState,
}

var declarationRules = []*rules.Rule{compilerBug, directionMark, selectorClash, tokenInterface, twoConstructors, writeInView}
