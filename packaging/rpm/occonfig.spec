%bcond_without check
%bcond_without python

Name:           occonfig
Version:        1.1.0
Release:        1%{?dist}
Summary:        Read, check and explain OpenShift's cluster configuration
License:        Apache-2.0
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  gcc
BuildRequires:  meson >= 0.63
BuildRequires:  pkgconfig(gnutls) >= 3.7
BuildRequires:  pkgconfig(json-c) >= 0.13.1
BuildRequires:  pkgconfig(libarchive) >= 3.5
BuildRequires:  pkgconfig(libcrypto)
BuildRequires:  pkgconfig(libcurl) >= 7.76
BuildRequires:  pkgconfig(libmicrohttpd) >= 0.9.72
BuildRequires:  pkgconfig(yaml-0.1) >= 0.2.2
%if %{with check}
BuildRequires:  pkgconfig(check) >= 0.15
BuildRequires:  python3
%endif
%if %{with python}
BuildRequires:  pyproject-rpm-macros
BuildRequires:  python3-devel
BuildRequires:  python3dist(cffi)
BuildRequires:  python3dist(hatchling) >= 1.12
BuildRequires:  python3dist(pip)
%endif

# The libraries share private symbols, so all must be of one build.
%global same_build %{?_isa} = %{version}-%{release}
%global about occonfig gives programs the config.openshift.io API group as typed objects.

Requires:       libocconfig%{same_build}
# Loaded on first use, so rpm does not see it.
Requires:       libarchive%{?_isa}

%description
The occonfig command shows the config.openshift.io objects of a cluster, a
must-gather or a file, validates manifests as the API server would, works out
RBAC rules, and renders the objects of an install-config.

%package -n libocconfig
Summary:        OpenShift cluster configuration as typed objects

%description -n libocconfig
%{about}
This library parses, edits and validates them, reads them from files and
archives, and has a fake cluster for tests.

%package -n libocconfig-kube
Summary:        The live cluster reader of occonfig
Requires:       libocconfig%{same_build}

%description -n libocconfig-kube
%{about}
This library reads, watches and writes them in a live cluster.

%package -n libocconfig-operand
Summary:        The operand installer of occonfig
Requires:       libocconfig-kube%{same_build}

%description -n libocconfig-operand
%{about}
This library installs, upgrades and downgrades an operator's manifests.

%package -n libocconfig-serve
Summary:        The test server of occonfig
Requires:       libocconfig%{same_build}

%description -n libocconfig-serve
%{about}
This library serves the fake cluster to any Kubernetes client.

%package -n libocconfig-devel
Summary:        Development files for occonfig
Requires:       libocconfig%{same_build}
Requires:       libocconfig-kube%{same_build}
Requires:       libocconfig-operand%{same_build}
Requires:       libocconfig-serve%{same_build}

%description -n libocconfig-devel
%{about}
This package has the headers, the files for pkg-config and CMake, and the
manual.

%if %{with python}
%package -n python3-occonfig
Summary:        OpenShift cluster configuration as typed Python objects
BuildArch:      noarch
Requires:       libocconfig = %{version}-%{release}
Requires:       libocconfig-kube = %{version}-%{release}
Recommends:     libocconfig-operand = %{version}-%{release}
Recommends:     libocconfig-serve = %{version}-%{release}

%description -n python3-occonfig
%{about}
This package is the binding for Python.
%endif

%prep
%autosetup

%build
%meson -Ddefault_library=shared -Drpath=false -Dtests=%{?with_check:enabled}%{!?with_check:disabled}
%meson_build
%if %{with python}
export OCCONFIG_SYSTEM_LIBRARIES=1
%pyproject_wheel
%endif

%install
%meson_install
%if %{with python}
%pyproject_install
%endif

%if %{with check}
%check
%meson_test
%endif

%files
%{_bindir}/occonfig
%{_mandir}/man1/occonfig.1*
%{_datadir}/bash-completion/
%{_datadir}/zsh/

%files -n libocconfig
%license LICENSE
%{_libdir}/libocconfig.so.1{,.*}

%files -n libocconfig-kube
%{_libdir}/libocconfig-kube.so.1{,.*}

%files -n libocconfig-operand
%{_libdir}/libocconfig-operand.so.1{,.*}

%files -n libocconfig-serve
%{_libdir}/libocconfig-serve.so.1{,.*}

%files -n libocconfig-devel
%doc docs/*.md docs/*.svg
%{_includedir}/occonfig/
%{_libdir}/libocconfig*.so
%{_libdir}/cmake/occonfig/
%{_libdir}/pkgconfig/occonfig*.pc

%if %{with python}
%files -n python3-occonfig
%{python3_sitelib}/occonfig/
%{python3_sitelib}/occonfig-%{version}.dist-info/
%endif

%changelog
* Fri Dec 25 2026 Occonfig maintainers <maintainers@users.noreply.occonfig.example> - 1.1.0-1
- ABI level 2: the controller loop, OpenShift's own checks, packed archives and libocconfig-serve

* Fri Dec 25 2026 Occonfig maintainers <maintainers@users.noreply.occonfig.example> - 1.0.0-1
- First package
