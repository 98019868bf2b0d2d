#pragma once

namespace kgen {

/// The numbers in the cost model that only timings can give. Most count clocks. `kgen fit` finds them for a family.
struct CostWeights {
  double extraBytes = 1.16;  ///< The time of the passes around a product, over that of moving their bytes.
  double dotsSteps = 1;      ///< The time of the loop 'dots', over that of its operations,
  double dotsSum = 5;        ///< and what finishing each sum adds.
  double fallback = 0.5;     ///< The launches that an idle fallback counts as,
  double judge = 1;          ///< and a judge with the further fallback that follows it.

  // A walking item.
  double copyAlong = 5.07;   ///< For a vector that it copies from memory as it lies,
  double copyAcross = 5.87;  ///< or turned;
  double readInPlace = 0.448;
  double readAliased = 3;      ///< the same where lines compete for one set of the cache;
  double update = 5.33;        ///< and for one of C, in each pass over it.
  double turnedUpdate = 2.08;  ///< For an element of a C that lies across its vectors.
  double partsSum = 3.76;      ///< For an element that is summed from parts of K.
  double eachLoad = 0.137;     ///< What a load for each FMA adds to its time,
  double excessLoad = 1.68;    ///< and each load beyond one.

  // A GPU's group.
  double step = 550;         ///< The least that a step takes,
  double ends = 1900;        ///< and its start and end together.
  double merge = 160;        ///< For each item of a subgroup.
  double gather = 4000;      ///< For adding up the parts of K in the same launch,
  double gatherRate = 28.9;  ///< beyond reading them at so many bytes a clock.
  double store = 0.65;
  double overlap = 0.01;  ///< The share of a group's ends that the steps of other resident groups hide.
  // How much longer an engine's stores take: where its lanes store elements one by one, or through local memory.
  double scatteredStore = 3.11;
  double columnStore = 0.943;
  double narrowScatteredStore = 5.97;  ///< The same for 16-bit elements.
  double narrowColumnStore = 0.68;
  double alignedColumnStore = 1.2;  ///< Where the lanes could store vectors.
  double tallStore = 1.56;          ///< For an item of 256 rows, whose sums leave it few registers.
  double secondRound = 1.16;        ///< The time of a step that sums its last pair apart, over one that does not.
  double tensorMaps = 12000;
  double cacheRate = 65.5;  ///< The bytes of operands that the shared cache gives each unit in a clock.
  // These, over the products that a group forms for each element which it loads, slow it down.
  double fmaFeed = 22;
  double engineFeed = 14;
  double asynchronousFeed = 85;
  double asynchronousPlanesFeed = 50;

  // A group that cuts its operands. A step's least time,
  double cutStep = 301;
  double cutWait = 11.5;      ///< and what each of an item's values adds to that.
  double cutValue = 0.0871;   ///< What each value takes of the unit's time.
  double cutFloat = 1.91;     ///< A float counts as so many values.
  double cutProduct = 0.834;  ///< The time of its products, over that at the engine's peak.
};

}  // namespace kgen
