name: action
on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  examples:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - name: A safe contract passes
        uses: ./
        with:
          paths: examples/SafeVault.sol
      - name: An unsafe one fails
        id: unsafe
        uses: ./
        with:
          paths: examples/Vault.sol
          fail-on: medium
        continue-on-error: true
      - env:
          OUTCOME: ${{ steps.unsafe.outcome }}
        run: test "$OUTCOME" = failure
