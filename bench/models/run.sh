#!/usr/bin/env bash
# Trains the papers' ablations: run.sh DATA OUTPUT [NAME...]. DATA holds deployed and soliaudit.
# Each model's card, in OUTPUT/NAME, has its figures. What is there already is kept.
set -euo pipefail
data=$1 output=$2 assay=${ASSAY:-assay}
shift 2
wanted=" $* "

train() {
  local name=$1
  shift
  if [[ ! -e "$output/$name" && ("$wanted" == "  " || "$wanted" == *" $name "*) ]]; then
    echo "== $name"
    "$assay" train "$@" --output "$output/$name"
  fi
}

# The paper's 100 epochs on each chunk are cut to 12 on the whole sample, and every encoder reads the same texts.
intents=("$data/deployed" --labels rules --set read=reachable --set heads.main.chunk=0 --set heads.main.epochs=12
  --set heads.main.batch=16 --set heads.main.balanced.epochs=3)
train v2 smartintent "${intents[@]}" --sample 1500 --set 'grid=[{}, {"heads.main.balanced.rounds"=[0]},
  {"heads.main.loss"=["cross-entropy"]}, {"heads.main.reader"=["lstm"]}, {"heads.main.reader"=["cnn"], "heads.main.pool"=["max"]}]'
train v2-untrained smartintent "${intents[@]}" --sample 1500 --encoder new
train v1 smartintent-v1 "${intents[@]}" --sample 1500
train v2-small smartintent "${intents[@]}" --sample 300 --set heads.main.epochs=40
train v2-roberta smartintent "${intents[@]}" --sample 300 --set heads.main.epochs=40 --encoder FacebookAI/roberta-base

frozen=(--sample 400 --set tune=false --set heads.main.epochs=100 --set 'grid=[{"heads.main.rate"=[1e-3, 1e-2]}]')
train classifier classifier "$data/soliaudit"
train belt belt "$data/soliaudit" --sample 1500 --set heads.main.epochs=1 --set heads.main.batch=8 --set heads.main.rate=5e-4 --set 'grid=[]'
train belt-distilbert belt "$data/soliaudit" "${frozen[@]}" --encoder distilbert/distilbert-base-uncased
