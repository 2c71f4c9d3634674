// Package reference has only integration tests. They compare the engine with transformers and
// PyTorch, and run its kernels on emulators. .ci/tools/nn.sh installs what they need.
package reference
