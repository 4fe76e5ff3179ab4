"""A course's packages work in the sandbox as they do outside it."""

import gzip
import sys

import numpy as np
import pytest
import scipy.io

from grader.sandbox.sandbox import value_of

PRELUDE = """
    import io, os
    import matplotlib.pyplot as plt, numpy as np, pandas as pd
    from scipy import linalg, optimize, sparse, spatial, special, stats
    from sklearn import cluster, compose, datasets, decomposition, ensemble, linear_model, mixture
    from sklearn import model_selection, neighbors, neural_network, pipeline, preprocessing, svm
    X = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1], [9, 9], [9, 10], [10, 9], [10, 10]])
    y = np.array([0, 0, 0, 0, 1, 1, 1, 1])
    frame = pd.DataFrame({"k": list("aabb"), "c": list("xyxy"), "v": [1.0, 1, 3, 3]})
    def saved(kind="png"):
        plt.savefig(buffer := io.BytesIO(), format=kind, dpi=30)
        plt.close("all")
        return buffer.getvalue()[:4]
"""
PNG = b"\x89PNG"
SKLEARN = {
    "cluster.KMeans(2).fit(X).inertia_": 4,
    "sorted(mixture.GaussianMixture(2, random_state=0).fit(X).means_[:, 0])": [0.5, 9.5],
    "decomposition.PCA(1).fit(X).explained_variance_[0]": 326 / 7,
    "preprocessing.StandardScaler().fit_transform(frame[['v']])[:, 0].tolist()": [-1, -1, 1, 1],
    "steps = [('k', preprocessing.OneHotEncoder(), ['k'])]\n"
    "compose.ColumnTransformer(steps, n_jobs=2).fit_transform(frame)[3].tolist()": [0, 1],
    "model = pipeline.make_pipeline(preprocessing.StandardScaler(), svm.SVC())\n"
    "model_selection.cross_val_score(model, X, y, cv=2, n_jobs=-1).tolist()": [1, 1],
    "model, grid = linear_model.LogisticRegression(), {'C': [1, 10]}\n"
    "model_selection.GridSearchCV(model, grid, cv=2, n_jobs=-1).fit(X, y).best_score_": 1,
    "ensemble.RandomForestClassifier(9, n_jobs=4, random_state=0).fit(X, y).score(X, y)": 1,
    "ensemble.HistGradientBoostingClassifier(min_samples_leaf=1).fit(X, y).score(X, y)": 1,
    "neighbors.KNeighborsClassifier(3, algorithm='brute', n_jobs=-1).fit(X, y).score(X, y)": 1,
    "neural_network.MLPClassifier(solver='lbfgs', random_state=0).fit(X, y).score(X, y)": 1,
    "from sklearn.feature_extraction.text import CountVectorizer\n"
    "CountVectorizer().fit_transform(['to be or not to be']).toarray()[0].tolist()": [2, 1, 1, 2],
    "datasets.load_iris().data[0].tolist()": [5.1, 3.5, 1.4, 0.2],
    "datasets.load_digits().data.shape": (1797, 64),
    "repr(svm.SVC(C=2))": "SVC(C=2)",
    "'SVC' in svm.SVC()._repr_html_()": True,
    "import joblib\njoblib.dump(svm.SVC().fit(X, y), 'svc.pkl')\n"
    "joblib.load('svc.pkl').score(X, y)": 1,
    "from joblib import Parallel, delayed\n"
    "Parallel(2, backend='multiprocessing')(delayed(abs)(-n) for n in (1, 2))": [1, 2],
}
PANDAS = {
    "pd.read_csv('data/table.csv').b.tolist()": [2, 4],
    "pd.read_csv('data/table.csv.gz').b.tolist()": [2, 4],
    "frame.to_csv('out.csv')\npd.read_csv('out.csv').v.sum()": 8,
    "frame.groupby('k').v.mean().to_dict()": {"a": 1, "b": 3},
    "len(frame.merge(frame, on='k').query('v_x > 1'))": 4,
    "frame.pivot(index='k', columns='c', values='v').y.tolist()": [1, 3],
    "pd.to_datetime(['2024-07-01 12:00'], utc=True).tz_convert('Europe/Paris').hour[0]": 14,
    "pd.Timestamp('2024-01-01', tz='dateutil/Asia/Tokyo').tz_convert('UTC').hour": 15,
    "frame.describe().v['mean']": 2,
    "frame.to_string().split()[:5] + repr(frame).split()[:1]": ["k", "c", "v", "0", "a", "k"],
    "frame.plot(), frame.hist(), frame.plot.bar()\nsaved()": PNG,
}
SCIPY = {
    "optimize.minimize(lambda x: (x[0] - 3) ** 2, [0]).x[0]": 3,
    "optimize.linprog([1], bounds=[(2, 5)]).fun": 2,
    "stats.norm.cdf(0) + stats.ttest_ind([1, 2], [1, 2]).pvalue": 1.5,
    "stats.qmc.Sobol(1, scramble=False).random(2)[1, 0]": 0.5,
    "sparse.linalg.spsolve(sparse.csr_array(2 * np.eye(2)), np.ones(2)).tolist()": [0.5, 0.5],
    "linalg.svd(np.diag([2.0, 3]))[1].tolist()": [3, 2],
    "spatial.KDTree(X).query(X, workers=-1)[1].tolist()": list(range(8)),
    "spatial.distance.cdist([[0, 0]], [[3, 4]])[0, 0]": 5,
    "spatial.ConvexHull(X[:4]).volume": 1,
    "special.expit(0)": 0.5,
    "import scipy.io\nscipy.io.loadmat('data/table.mat')['a'][0].tolist()": [1, 2],
}
MATPLOTLIB = {
    "plt.hist([1, 1, 2], bins=2)[0].tolist()": [2, 1],
    "_, (a, b) = plt.subplots(1, 2)\n"
    "a.plot(y, label=r'$\\sum_i x^2$'), a.scatter(*X.T), a.legend(), plt.colorbar(b.imshow(X))\n"
    "plt.title('A', family='serif', weight='bold'), plt.tight_layout(), plt.show()\nsaved()": PNG,
    "plt.title('A')\nsaved('pdf'), saved('svg'), saved('jpg')[:2]": (b"%PDF", b"<?xm", b"\xff\xd8"),
    "plt.figure(figsize=(2, 1))\nplt.savefig('plots/x.png')\nplt.imread('plots/x.png').shape": (
        100,
        200,
        4,
    ),
    "import matplotlib, pylab\nfrom mpl_toolkits.axes_grid1 import make_axes_locatable\n"
    "matplotlib.use('TkAgg'), plt.style.use('ggplot')\n"
    "pylab.figure().add_subplot(projection='3d')\nsaved()": PNG,
}


@pytest.fixture(scope="module")
def run(launch, evaluator, mode, tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    (data / "table.csv").write_text("a,b\n1,2\n3,4\n")
    (data / "table.csv.gz").write_bytes(gzip.compress(b"a,b\n1,2\n3,4\n"))
    scipy.io.savemat(data / "table.mat", {"a": np.array([1, 2])})
    with (
        launch(mode, "sklearn", "pandas", "matplotlib") as launcher,
        evaluator(launcher, PRELUDE, data=data) as run,
    ):
        yield run


@pytest.mark.parametrize(("code", "want"), (SKLEARN | PANDAS | SCIPY | MATPLOTLIB).items())
def test_common_calls_give_their_values(run, code, want):
    assert value_of(run(code)) == pytest.approx(want)


@pytest.mark.parametrize("module", ["grader", "pytest", "psutil", "jinja2"])
def test_what_no_package_requires_cannot_be_imported(run, module):
    assert run(f"__import__({module!r})").raised.kind == "ModuleNotFoundError"


@pytest.mark.parametrize("opener", ["open", "io.FileIO"])
def test_what_no_package_requires_cannot_be_read(run, course, opener):
    for path in (pytest.__file__, course.exercise("gini").chapter.reference):
        assert run(f"{opener}({str(path)!r})").raised.kind == "PermissionError"


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the judge watches the memory")
def test_the_packages_leave_a_student_the_same_memory(run):
    assert value_of(run("np.empty(440 * 2**20, 'u1').size")) == 440 * 2**20
    assert run("np.empty(520 * 2**20, 'u1').size").raised.kind == "MemoryError"


def test_a_package_brings_what_it_requires_and_no_more(launch, evaluator):
    with launch("sealed", "sklearn") as launcher, evaluator(launcher) as run:
        kmeans = "from sklearn.cluster import KMeans\nKMeans(1).fit([[0], [2]]).inertia_"
        assert value_of(run(kmeans)) == 2
        late = "from scipy.signal import lfilter\nlfilter([1.0, 1], [1], [1, 2]).tolist()"
        assert value_of(run(late)) == [1, 3]
        assert run("__import__('pandas')").raised.kind == "ModuleNotFoundError"


def test_a_frame_draws_nothing_where_the_course_lacks_matplotlib(launch, evaluator):
    with launch("landlock", "pandas") as launcher, evaluator(launcher, "import pandas\n") as run:
        code = "s = pandas.Series([1, 2])\ns.plot().set_title('A'), s.hist()\ns.sum()"
        assert value_of(run(code)) == 3


def test_requirements_are_read_from_metadata(
    launch, evaluator, mode, write_files, tmp_path, monkeypatch
):
    def distribution(name, *requires):
        lines = [f"Name: {name}", "Version: 1", *(f"Requires-Dist: {x}" for x in requires)]
        return {
            f"{name}-1.dist-info/METADATA": "\n".join(lines),
            f"{name}-1.dist-info/RECORD": f"{name}/__init__.py,,\n{name}/word.txt,,\n",
            f"{name}/__init__.py": "",
            f"{name}/word.txt": name,
        }

    files = distribution("top", "middle[more]", "mlkata", "unused; extra == 'docs'")
    files |= distribution("middle", "bottom; extra == 'more'", "top")
    files |= distribution("bottom") | distribution("unused")
    monkeypatch.syspath_prepend(write_files(tmp_path, files))
    prelude = "from importlib.resources import files\n"
    with launch(mode, "top") as launcher, evaluator(launcher, prelude) as run:
        assert value_of(run("(files('bottom') / 'word.txt').read_text()")) == "bottom"
        for module in ("unused", "grader", "pytest"):
            assert run(f"files({module!r})").raised.kind == "ModuleNotFoundError"
