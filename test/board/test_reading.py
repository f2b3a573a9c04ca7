import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from maze_plate_ros.board.board_file import format_board_file
from maze_plate_ros.board.generators import generate
from maze_plate_ros.board.reading import parse_marks, read_board
from maze_plate_ros.board.text_grids import Marks
from maze_plate_ros.errors import InputError

MOUSE = """\
o---o---o---o
| G     |   |
o   o---o   o
| S         |
o---o---o---o
"""
DRAWING = "#####\n#S#G#\n#...#\n#####\n"
TABLE = "1,0,1,1\n1,1,1,0\n0,0,1,1\n"
MAP = "type octile\nheight 3\nwidth 4\nmap\n.@..\n@T.G\n@@S.\n"
YAML = "format: 1\nsize: [0.1, 0.08]\nwalls: [[0.05, 0, 0.05, 0.04]]\nstart: [0.01, 0.01]\ngoal: [0.09, 0.01]\n"
SAMPLES = {"m.txt": MOUSE, "d.txt": DRAWING, "t.csv": TABLE, "a.map": MAP, "b.yaml": YAML}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("boards")

    def read(text, name="maze.txt", **marks):
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_board(folder / name, Marks(**marks))

    return read


def cells(board):
    return board.grid.cell_at(board.start), [board.grid.cell_at(goal) for goal in board.goals]


def test_micromouse_geometry(read):
    board = read(MOUSE)
    assert board.size == pytest.approx((0.06, 0.04))
    assert board.wall_thickness == 0.002
    assert board.start == pytest.approx((0.01, 0.01))
    assert board.goals[0] == pytest.approx((0.01, 0.03))
    np.testing.assert_allclose(board.walls, [[0.02, 0.02, 0.04, 0.02], [0.04, 0.02, 0.04, 0.04]])


def test_micromouse_without_marks_follows_the_contest(read):
    rows = ["+--+--+--+--+", *["|           |", "+  +  +  +  +"] * 3, "|           |", "+--+--+--+--+"]
    assert cells(read("\n".join(rows))) == ((0, 3), [(1, 1), (1, 2), (2, 1), (2, 2)])


def test_drawing(read):
    board = read(DRAWING)
    assert cells(board) == ((1, 1), [(3, 1)])
    assert board.grid.blocked.sum() == 15


@pytest.mark.parametrize(
    "drawing",
    [
        "S  G\n#  #\n####\n",
        "S G\n.#.\n...\n",
        "S\n.\n.\nG\n",
        "SG\n",
        "S  ##\n     \n##  G\n",
        "S  G\n ## \n    \n",
        "S   \n### \nG   \n",
        "S..\n.#.\n  G\n",
        "S  E\n.##.\n....\n",
    ],
)
def test_every_cell_of_a_drawing_counts_be_it_a_blank_or_a_mark(read, drawing):
    rows, board = drawing.replace("E", "G").splitlines(), read(drawing)
    assert board.grid.blocked.tolist() == [[cell == "#" for cell in row] for row in rows]
    (column, row), ((goal_column, goal_row),) = cells(board)
    assert rows[row][column] + rows[goal_row][goal_column] == "SG"


@pytest.mark.parametrize("row", [" ".join, ",".join, "    {}".format])
def test_a_spaced_or_indented_drawing(read, row):
    assert format_board_file(read("\n".join(map(row, DRAWING.split())))) == format_board_file(read(DRAWING))


def test_a_small_rat_and_cheese_table_needs_no_option(read):
    assert read("1,1,0,1\n0,1,1,1\n1,0,0,1\n1,1,1,1\n").grid.blocked.sum() == 4


def test_movingai_crosses_its_largest_region_and_takes_g_and_s_for_ground(read):
    board = read(MAP, "a.map")
    assert cells(board) == ((2, 0), [(3, 2)])
    assert board.grid.blocked.sum() == 5


def test_scenario_gives_its_longest_problem(read):
    read(MAP, "a.map")
    scenario = "version 1\n0\tmaps/a.map\t4\t3\t2\t0\t3\t0\t1\n0\tmaps/a.map\t4\t3\t3\t2\t2\t0\t2.41\n"
    assert cells(read(scenario, "a.map.scen")) == ((3, 2), [(2, 0)])


def test_table_wall_value_follows_from_the_corners(read):
    inverse = TABLE.translate(str.maketrans("01", "10"))
    assert (read(TABLE).grid.blocked == read(inverse).grid.blocked).all()
    assert read(TABLE).grid.blocked.sum() == 4


@pytest.mark.parametrize("table", ["1,1,1,1\n1,0,0,1\n1,0,0,1\n1,1,1,1\n", "1,1\n1,0\n"])
def test_ambiguous_table_asks_and_then_obeys(read, table):
    with pytest.raises(InputError, match="--wall"):
        read(table)
    assert read(table, wall=1).grid.blocked.sum() == table.count("1")
    assert read(table, wall=0).grid.blocked.sum() == table.count("0")


def test_marks_override_the_file(read):
    assert cells(read(MOUSE, start=(2, 0), goal=(1, 1))) == ((2, 0), [(1, 1)])
    assert parse_marks("2, 0", "1,1", "0") == Marks((2, 0), (1, 1), 0)


ANY_FILE = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "no last newline": str.rstrip,
    "empty rows": lambda text: "\n" + text.replace("\n", "\n\n"),
    "trailing blanks": lambda text: text.replace("\n", "  \n"),
    "comment on top": lambda text: "# Maze 10, by me\n" + text,
    "lower case": str.lower,
    "upper case": str.upper,
}


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("change", ANY_FILE)
def test_files_as_people_save_them(read, name, change):
    text = SAMPLES[name]
    assert format_board_file(read(ANY_FILE[change](text), name)) == format_board_file(read(text, name))


@pytest.mark.parametrize(
    "table",
    [
        *(TABLE.replace(",", separator) for separator in (";", "\t", " ", ", ", "|", "")),
        TABLE.replace("0", "0.0").replace("1", "1.0"),
        TABLE.replace(",", ";").replace("0", "0,0").replace("1", "1,0"),
        TABLE.replace("0", "0.000e+00").replace("1", "1.000e+00"),
        TABLE.replace("0", '"0"').replace("1", '"1"'),
        "[[1., 0., 1., 1.],\n [1., 1., 1., 0.],\n [0., 0., 1., 1.]]",
        "My maze,,,\n,,,\n" + TABLE + ",,,\nDrawn in 2021,,,\n",
        "0,1,2,3\n" + TABLE,
        "a,b,c,d\n" + TABLE,
        "[[1,0,1,1],[1,1,1,0],[0,0,1,1]]",
        "```\n" + TABLE.replace("1", "1E+00") + "```\n",
        TABLE.replace("\n", ",\n"),
    ],
)
def test_tables_as_programs_write_them(read, table):
    assert format_board_file(read(table)) == format_board_file(read(TABLE))


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        ("", "m.txt", "empty"),
        (" \n\n", "m.txt", "empty"),
        ("hello\nworld\n", "m.txt", "no maze found"),
        (b"\x89PNG\xff\xfe", "m.txt", "UTF-8"),
        (MOUSE.replace("| S         |", "| S"), "m.txt", "line 4: the row has 3 characters"),
        (MOUSE[: MOUSE.rindex("o---o---o---o")], "m.txt", "cut off"),
        (MOUSE.replace("|   |", " |  |"), "m.txt", "line 2: .* line up"),
        (MOUSE.replace("G", "S"), "m.txt", "2 start marks"),
        (DRAWING.replace("#...#", "#..#"), "m.txt", "line 3: the row has 4 cells"),
        (DRAWING.replace("#...#", "#.?.#"), "m.txt", r"line 3: '\?' in column 3"),
        ("###\n###\n", "m.txt", "every cell is a wall"),
        (TABLE + "1,1\n", "t.csv", "line 4: the row has 2 cells"),
        (TABLE.replace("0,0", "0,7"), "t.csv", "line 3: '7'"),
        (TABLE.replace("0,0", "0,0.5"), "t.csv", "0.5 is not 0 or 1"),
        ("1,,1\n1,,1\n", "t.csv", "a cell is empty"),
        ("." * 3000 + "\n" + "." * 3000, "m.txt", "too large"),
        (MAP.replace("height 3", "height 4"), "a.map", "height of 4"),
        (MAP.replace("height 3", "height 99999"), "a.map", "too large"),
        (YAML.replace("format: 1", "format: 2"), "b.yaml", "format 2"),
        (YAML.replace("walls", "wals"), "b.yaml", "Did you mean 'walls'"),
        (YAML + "walls: []\n", "b.yaml", "line 6: .* given twice"),
        (YAML.replace("0.1, 0.08", "100, 80"), "b.yaml", "in metres"),
        (YAML.replace("0.04", "40"), "b.yaml", "wall 1 lies off the board"),
        (YAML.replace("0.04", ".nan"), "b.yaml", "finite"),
        (YAML + "holes: [[0.02, 0.02]]\n", "b.yaml", "holes, entry 1"),
        (YAML + "grid: {cell: 0.02}\n", "b.yaml", "wall 1 does not run along"),
        ("size: " + "[" * 100_000, "b.yaml", "nest"),
        ("size: " + "[" * 20 + "]" * 20, "b.yaml", "nested more than 8"),
        ("- 1\n- 2\n", "b.yaml", "name: value"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_files_name_their_fault(read, text, name, message):
    with pytest.raises(InputError, match=message) as caught:
        read(text, name)
    assert name in str(caught.value)


def test_missing_file(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        read_board(tmp_path / "none.txt")


@given(
    st.sampled_from(list(SAMPLES)), st.lists(st.tuples(st.floats(0, 1), st.text("o-|#.01SG ,;[]:\n&*!", max_size=3)))
)
def test_a_damaged_file_opens_or_is_refused(read, name, edits):
    text = SAMPLES[name]
    for where, insert in edits:
        at = int(where * len(text))
        text = text[:at] + insert + text[at + 1 :]
    try:
        board = read(text, name)
    except InputError as error:
        assert name in str(error)  # noqa: PT017
    else:
        assert np.isfinite(board.walls).all()


@given(st.sampled_from(["maze", "loops", "blocks", "obstacles", "labyrinth"]), st.integers(0, 10**6))
def test_a_board_file_keeps_everything(read, kind, seed):
    board = generate(kind, seed, (7, 5))
    again = read(format_board_file(board), "b.yaml")
    for part in ("size", "walls", "holes", "start", "goals"):
        np.testing.assert_allclose(getattr(again, part), getattr(board, part), atol=1e-6)
    if board.grid:
        for part in ("blocked", "east_wall", "south_wall"):
            assert (getattr(again.grid, part) == getattr(board.grid, part)).all()
    else:
        np.testing.assert_allclose(again.line, board.line)


def test_a_board_file_keeps_several_goals(read):
    board = read(MOUSE.replace("|   |", "| G |"))
    assert cells(read(format_board_file(board), "b.yaml")) == ((0, 1), [(0, 0), (2, 0)])


@pytest.mark.parametrize("end", ["start", "goal"])
def test_a_board_without_an_end_opens_and_saves_but_names_it_when_it_is_needed(read, end):
    board = read(YAML.replace(end, f"# {end}"), "b.yaml")
    assert end not in format_board_file(board)
    with pytest.raises(InputError, match=f"{end} is missing"):
        board.ends()


@pytest.mark.parametrize(
    "form",
    [
        "maze = np.array([[{}],\n  [{}],\n  [{}]])",
        "maze = [[{}], [{}], [{}]]",
        "array([[{}],\n       [{}],\n       [{}]], dtype=float32)",
        "maze = np.array([\n  [{}],\n  [{}],\n  [{}]\n])",
        "int maze[3][4] = {{{{{}}},\n {{{}}},\n {{{}}}}};",
    ],
)
def test_a_table_copied_from_a_program_keeps_every_row(tmp_path, form):
    rows = ["1, 0, 1, 1", "1, 1, 1, 0", "0, 0, 1, 1"]
    (tmp_path / "pasted.txt").write_text(form.format(*rows))
    assert read_board(tmp_path / "pasted.txt").grid.blocked.tolist() == [[v == "0" for v in r[::3]] for r in rows]


def test_a_title_that_ends_in_a_whole_row_is_refused(tmp_path):
    (tmp_path / "odd.txt").write_text("the first of my mazes 1 0 1 1\n1 1 1 0\n0 0 1 1\n")
    with pytest.raises(InputError, match="line 1: is this a title or the first row"):
        read_board(tmp_path / "odd.txt")
