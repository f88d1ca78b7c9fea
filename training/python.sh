# Sourced by the other scripts: makes `python` one that has what the teachers need.
if [ ! -e build/venv/installed ]; then
  python3 -m venv build/venv
  build/venv/bin/pip install --quiet -r training/requirements.txt
  touch build/venv/installed
fi
# glibc would otherwise hand PyTorch's buffers back to the system after every batch.
export MALLOC_TRIM_THRESHOLD_=4000000000 MALLOC_MMAP_THRESHOLD_=2000000000
export PYTHONPATH=training PATH="$PWD/build/venv/bin:$PATH"
