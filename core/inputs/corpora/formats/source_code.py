"""Tell, by their names, which files of a project are source code and which nobody wrote."""

from collections.abc import Sequence

from ...reading.files import InputFile

MARKED_UP_TEXT = (".md", ".markdown", ".mdx", ".rst", ".adoc", ".org", ".tex", ".rmd", ".qmd")
"""Like code, these are read as written, however regular their lines are."""
_CODE = """
    .ada .asm .astro .awk .bash .bat .bazel .bib .bzl .c .cc .cfg .cjs .cl .clj .cljs .cmake .cmd
    .cob .coffee .conf .cpp .cr .cs .css .cu .cuh .cxx .d .dart .diff .el .elm .erb .erl .ex .exs .f
    .f90 .f95 .fish .frag .fs .glsl .go .gradle .graphql .groovy .h .hcl .hh .hlsl .hpp .hrl .hs
    .hxx .ini .java .jinja .jl .js .jsx .kt .kts .lean .less .lisp .lua .m .mjs .mk .ml .mli .mm
    .mts .nim .nix .pas .patch .php .pl .pm .properties .proto .ps1 .pxd .py .pyi .pyw .pyx .r .rb
    .rkt .rs .s .sas .sass .scala .scm .scss .sh .sol .sql .sv .svelte .swift .tcl .tf .toml .ts
    .tsx .v .vb .vhd .vhdl .vim .vue .yaml .yml .zig .zsh
    makefile gnumakefile dockerfile gemfile rakefile jenkinsfile justfile cmakelists.txt go.mod
    requirements.txt requirements-dev.txt
"""
_GENERATED = """
    .a .avi .bin .bmp .ckpt .class .db .dll .dylib .eot .exe .flac .gguf .gif .h5 .ico .jar .jpeg
    .jpg .lib .mkv .mov .mp3 .mp4 .npy .npz .o .obj .ogg .onnx .otf .pickle .pkl .png .pth .pyc .pyd
    .rlib .safetensors .sqlite .tif .tiff .ttf .wasm .wav .webm .webp .whl .woff .woff2 .so
    .lock .lockb .lockfile -lock.json -lock.yaml .lock.json npm-shrinkwrap.json go.sum
    .min.js .min.css .js.map .css.map
"""
_CODE_NAMES, _GENERATED_ENDINGS = set(_CODE.split()), tuple(_GENERATED.split())
_LISTED = 5


def is_code(file: InputFile) -> bool:
    return file.suffix in _CODE_NAMES or file.plain_name in _CODE_NAMES


def is_generated(file: InputFile) -> bool:
    """Whether it is a binary, a lock file or minified code."""
    return file.plain_name.endswith(_GENERATED_ENDINGS)


def notes_on(generated: Sequence[str]) -> list[str]:
    """One note that names the files that were not read, or none if there are none."""
    more = f" and {len(generated) - _LISTED:,} more" if len(generated) > _LISTED else ""
    names = ", ".join(generated[:_LISTED]) + more
    return [f"Left out: {names} (binary, lock or minified)."] if generated else []
