pragma solidity 0.4.4;

contract Cases {
    enum Side { Buy, Sell }
    int[2] steps;
    uint[2] sizes;
    function f(uint n, int[2] given) returns (Side) {
        steps = given; // want medium "signed"
        sizes = [n, n];
        int[2] memory copied = given;
        copied = given;
        return Side(n); // want medium "enum"
    }
}
