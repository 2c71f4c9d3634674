#!/usr/bin/env bash
# Runs static programs on an emulated Sapphire Rapids, which has AVX-512 with VNNI and BF16, and
# prints their output. Each gets the flags -test.v -test.short. The machine has no network.
# ASSAY_EMULATORS is the folder of Debian packages that .ci/tools/nn.sh unpacks.
set -euo pipefail
root=$ASSAY_EMULATORS
libraries=$root/usr/lib/x86_64-linux-gnu
unpacked() { "$libraries/ld-linux-x86-64.so.2" --library-path "$libraries:$libraries/pulseaudio" "$root/usr/bin/$1" "${@:2}"; }

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/{disc/isolinux,ram/{tests,tmp}}
cp "$@" "$work/ram/tests"
cd "$work"

cp "$root/usr/bin/busybox" ram
cat >ram/init <<'END'
#!/busybox sh
for program in /tests/*; do $program -test.v -test.short; echo "exit status $?"; done
/busybox sleep 1
/busybox reboot -f
END
chmod +x ram/init
(cd ram && find . | ./busybox cpio -o -H newc >../disc/ram 2>/dev/null)
cp "$root"/boot/vmlinuz-* disc/linux
cp "$root/usr/lib/ISOLINUX/isolinux.bin" "$root/usr/lib/syslinux/modules/bios/ldlinux.c32" disc/isolinux
# Linux distrusts the emulator's sizes for the state of some other extensions, and would then save no AVX state.
echo 'default /linux initrd=/ram console=ttyS0,115200 quiet acpi=off reboot=triple panic=-1 mitigations=off cryptomgr.notests clearcpuid=xsaves,xsavec,pku,amx_tile,fsrm' >disc/isolinux/isolinux.cfg
unpacked genisoimage -quiet -o disc.iso -b isolinux/isolinux.bin -no-emul-boot -boot-load-size 4 -boot-info-table disc

cat >settings <<END
cpu: model=sapphire_rapids, ips=200000000, reset_on_triple_fault=0
megs: 512
romimage: file=$root/usr/share/bochs/BIOS-bochs-latest
vgaromimage: file=$root/usr/share/vgabios/vgabios.bin
ata0-master: type=cdrom, path=disc.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=output
display_library: term
sound: driver=dummy
speaker: enabled=0
panic: action=fatal
log: log
END
ulimit -t 600
# The reboot stops Bochs as a failure would, so the output is the only verdict.
TERM=dumb LTDL_LIBRARY_PATH=$libraries/bochs/plugins unpacked bochs-bin -q -f settings </dev/null >screen 2>&1 || true
tr -d '\r' <output || cat screen log
