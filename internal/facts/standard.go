package facts

// Selectors of the standards and of widely used interfaces. Other contracts call these,
// so an author cannot change them, and they are the only names that facts trust.
const (
	TotalSupply  uint32 = 0x18160ddd // totalSupply()
	BalanceOf    uint32 = 0x70a08231 // balanceOf(address)
	Transfer     uint32 = 0xa9059cbb // transfer(address,uint256)
	TransferFrom uint32 = 0x23b872dd // transferFrom(address,address,uint256)
	Approve      uint32 = 0x095ea7b3 // approve(address,uint256)
	Allowance    uint32 = 0xdd62ed3e // allowance(address,address)
	Decimals     uint32 = 0x313ce567 // decimals()

	IncreaseAllowance uint32 = 0x39509351 // increaseAllowance(address,uint256)
	DecreaseAllowance uint32 = 0xa457c2d7 // decreaseAllowance(address,uint256)

	OwnerGetter       uint32 = 0x8da5cb5b // owner(), of ERC-173
	BEP20OwnerGetter  uint32 = 0x893d20e8 // getOwner()
	TransferOwnership uint32 = 0xf2fde38b // transferOwnership(address)
	RenounceOwnership uint32 = 0x715018a6 // renounceOwnership()

	CreatePair uint32 = 0xc9c65396 // createPair(address,address)
	GetPair    uint32 = 0xe6a43905 // getPair(address,address)
)

// IsTokenMove reports whether a selector is that of ERC-20's transfer, transferFrom or approve.
func IsTokenMove(selector uint32) bool {
	return selector == Transfer || selector == TransferFrom || selector == Approve
}
