pragma solidity ^0.8.0;

contract Riddles {
    bytes32 digest;
    address payable beneficiary;

    function solve(string calldata answer) external {
        require(keccak256(bytes(answer)) == digest); // want high
        payable(msg.sender).transfer(1 ether);
    }

    function solveAsYourself(string calldata answer) external {
        require(keccak256(abi.encode(answer, msg.sender)) == digest);
        payable(msg.sender).transfer(1 ether);
    }

    function unlockForBeneficiary(bytes32 preimage) external {
        require(keccak256(abi.encode(preimage)) == digest);
        beneficiary.transfer(1 ether);
    }
}

contract Parity {
    address payable[2] players;
    uint256[2] numbers;
    uint256 seated;

    function play(uint256 number) external payable {
        players[seated] = payable(msg.sender);
        numbers[seated++] = number; // want medium "in the clear"
        if (seated == 2) {
            seated = 0;
            players[(numbers[0] + numbers[1]) % 2].transfer(address(this).balance);
        }
    }
}
