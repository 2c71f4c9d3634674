pragma solidity ^0.8.20;

contract Cases {
    function f(uint word) external pure returns (uint r) {
        assembly {
            r := shr(word, 224) // want medium
            r := shl(word, 8) // want medium
            r := shr(224, word)
            r := shl(word, 1)
            r := shl(word, 0xff)
            let wide := gt(word, 5)
            r := shl(wide, 16)
        }
    }
}
