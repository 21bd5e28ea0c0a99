PYTHON ?= python3
VENV ?= .venv
BIN = $(abspath $(VENV))/bin

.PHONY: run test requirements

run: $(VENV)/.run
	$(BIN)/textstrata serve $(ARGS)

# mypy cannot follow the editable install, so it reads the checkout through a link named textstrata.
test: $(VENV)/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p $(VENV)/typecheck && ln -sfn "$(CURDIR)" $(VENV)/typecheck/textstrata
	cd $(VENV)/typecheck && $(BIN)/mypy --config-file textstrata/pyproject.toml -p textstrata
	OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n 2 --dist loadfile

requirements:
	$(PYTHON) -c 'import tomllib; print("-e .", *tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], sep="\n")' > requirements.txt

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "TextStrata needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml $(VENV)/pyvenv.cfg
	$(BIN)/pip install -e .
	touch $@

$(VENV)/.test: pyproject.toml $(VENV)/pyvenv.cfg
	$(BIN)/pip install -q -e '.[dev]'
	touch $@
