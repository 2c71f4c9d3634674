pragma solidity ^0.8.20;

interface IERC20 {
    function transferFrom(address, address, uint) external returns (bool);
    function permit(address, address, uint, uint, uint8, bytes32, bytes32) external;
}
interface IBorrower { function onLoan(uint) external returns (bytes32); }

contract Cases {
    IERC20 token;
    address boss = msg.sender;
    mapping(address => uint) stake;
    mapping(address => mapping(address => bool)) operators;
    function setOperator(address operator, bool on) external { operators[msg.sender][operator] = on; }

    function move(address from, address to, uint amount) external { token.transferFrom(from, to, amount); } // want high "tokens of from"
    function stakeFor(address from, uint amount) external {
        token.transferFrom(from, address(this), amount); // want medium
        stake[from] += amount;
    }
    function afterPermit(address from, address to, uint amount, uint8 v, bytes32 r, bytes32 s) external {
        token.permit(from, address(this), amount, block.timestamp, v, r, s);
        token.transferFrom(from, address(this), amount); // want high
        stake[to] += amount;
    }

    function own(address to, uint amount) external { token.transferFrom(msg.sender, to, amount); }
    function checked(address from, address to, uint amount) external {
        require(from == msg.sender);
        token.transferFrom(from, to, amount);
    }
    function asOperator(address from, address to, uint amount) external {
        require(from == msg.sender || operators[from][msg.sender]);
        token.transferFrom(from, to, amount);
    }
    function signed(address from, address to, uint amount, uint8 v, bytes32 r, bytes32 s) external {
        require(ecrecover(keccak256(abi.encode(to, amount)), v, r, s) == from);
        token.transferFrom(from, to, amount);
    }
    function repay(IBorrower borrower, uint amount) external {
        require(borrower.onLoan(amount) == keccak256("agreed"));
        token.transferFrom(address(borrower), address(this), amount);
    }
    function poolCallback(address payer, uint fee, uint amount) external {
        require(msg.sender == address(uint160(uint(keccak256(abi.encode(boss, fee))))));
        token.transferFrom(payer, msg.sender, amount);
    }
}
