package vuln

import "github.com/assay-scan/assay/internal/rules"

// callRules are the rules about calls to other accounts, loops, the order of transactions, and block data.
var callRules = []*rules.Rule{
	reentrancy, hookReentrancy, readOnlyReentrancy, staleBalanceReentrancy, lateCheckReentrancy, delegatedReentrancy,
	uncheckedCall, uncheckedTransfer,
	unboundedLoop, blockingPayee, strictBalance,
	unboundedSwap, revealedSecret, repricedOrder, shareInflation,
	predictableRandomness,
	exactTime, lastMoveTimer,
	valueInLoop, delegatecallInLoop, lockedEther, removalInLoop, staleOracle, spotPrice,
}
